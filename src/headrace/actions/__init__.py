"""What a person can do. Every front end calls these."""

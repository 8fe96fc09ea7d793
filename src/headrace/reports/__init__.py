"""What a person can ask. Every front end calls these, and none changes the factory."""

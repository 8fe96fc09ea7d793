"""The jobs, one to a file, and the scheduler that runs them."""

"""A job, its claim, its kept tables, the run folder and its format."""

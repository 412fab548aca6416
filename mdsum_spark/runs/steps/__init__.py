"""One module for each step of a job. A step runs its stage, publishes the tables and records the counts."""

"""The groups of performance.py. Each measures some of the project's goals, and yields a row for each."""

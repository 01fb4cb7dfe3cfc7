"""Analysis runs: their units of work, progress and stored results."""

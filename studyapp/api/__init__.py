"""The token-authenticated API for studies, trials, runs and results."""

"""Template tags, a module for each feature package."""

"""A study's trials as tidy tables, whether recorded, imported or simulated."""

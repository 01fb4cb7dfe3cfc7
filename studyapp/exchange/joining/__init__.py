"""Joining an eye tracker's recordings to the trials of a study that runs here."""

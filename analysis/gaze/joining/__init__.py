"""Joining an eye tracker's recordings, on its own clock and screen, to trials that a browser recorded."""

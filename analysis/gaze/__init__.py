"""Gaze: fixations, and how they relate to the cursor."""

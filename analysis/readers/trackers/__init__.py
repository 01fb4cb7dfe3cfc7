"""The exports of eye trackers, each read into recordings."""

"""The pages of measured and of predicted gaze."""

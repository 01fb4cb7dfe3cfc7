"""Import, export, simulation and backup."""

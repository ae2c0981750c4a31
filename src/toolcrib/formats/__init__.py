"""Turning files and pages into text that a model can read."""

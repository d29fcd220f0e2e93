"""Lessons, done on the lab's own screens."""

"""The race: a run at each of two to four settings, side by side."""

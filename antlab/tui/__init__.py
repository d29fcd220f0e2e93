"""The lab: everything that is drawn in the terminal."""

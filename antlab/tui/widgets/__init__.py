"""Widgets that the lab and the replay share. They draw what they are given."""

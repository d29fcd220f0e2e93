"""The editor, in which a program is written as text and scored at each key."""

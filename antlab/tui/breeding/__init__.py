"""The screens that show births: an individual's ancestry, and the breeding bench."""

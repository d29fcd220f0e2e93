"""Many runs: making them, keeping them, and saying what they show."""

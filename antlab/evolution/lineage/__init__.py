"""Where individuals came from. A run repeats from its seed, so all of it is found by a rerun."""

"""Pictures to take away: trees as figures, walks as animations."""

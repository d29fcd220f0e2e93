"""What the odds and the race share: a few settings side by side, and the odds of each."""

"""Walks as animations, and the paper's tables and figures."""

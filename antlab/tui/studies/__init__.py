"""Sweeps in the lab: start one, watch it fill, read its summary and write its report."""

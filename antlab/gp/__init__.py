"""Genetic programming on any problem: trees, operators, selection and the loop."""

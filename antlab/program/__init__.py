"""Ant programs: the tree, and its text forms."""

from antlab.program.notation import parse, parse_all
from antlab.program.tree import Program

__all__ = ["Program", "parse", "parse_all"]

"""Programs: the tree, and its text forms."""

from antlab.program.batches import as_program, as_programs
from antlab.program.notation import parse, parse_all
from antlab.program.tree import Program

__all__ = ["Program", "as_program", "as_programs", "parse", "parse_all"]

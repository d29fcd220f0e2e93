"""The kinds of node that a problem's programs are made of."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

NEUTRAL = "neut-progn"
CHOOSERS = ("0", "1", "2", "3")  # bit 0 runs neut-progn's first branch, and bit 1 the second


@dataclass(frozen=True, repr=False)
class Primitives:
    """Names and arities by opcode: the terminals, the functions, neut-progn, and its choosers.

    Chooser 0 gives the terminal `nothing`, and chooser 3 gives the function `join` of both
    branches. A problem that names no `join` has no neutral series.
    """

    names: tuple[str, ...]
    arities: tuple[int, ...]
    nothing: str | None = None
    join: str | None = None
    # For a scorer that runs trees from left to right: each function's argument that it skips.
    else_branches: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(
        cls,
        arities: Mapping[str, int],
        nothing: str | None = None,
        join: str | None = None,
        else_branches: tuple[tuple[str, int], ...] = (),
    ) -> "Primitives":
        names = sorted(arities, key=lambda name: arities[name] > 0)
        counts = (*(arities[name] for name in names), 3, *[0] * len(CHOOSERS))
        return cls((*names, NEUTRAL, *CHOOSERS), counts, nothing, join, else_branches)

    @cached_property
    def terminals(self) -> range:
        return range(self.arities.count(0) - len(CHOOSERS))

    @cached_property
    def functions(self) -> range:
        """The problem's own, without neut-progn."""
        return range(len(self.terminals), self.neutral)

    @cached_property
    def neutral(self) -> int:
        return self.chooser - 1

    @cached_property
    def chooser(self) -> int:
        """Chooser C is this opcode plus C."""
        return len(self.names) - len(CHOOSERS)

    def __repr__(self) -> str:
        return f"<{len(self.terminals)} terminals and {len(self.functions)} functions>"

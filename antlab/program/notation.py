"""Reads programs as antlab, ECJ, DEAP, Koza and the paper write them."""

import itertools
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NoReturn

from antlab import limits
from antlab.errors import InputError, quoted, suggest
from antlab.problems.ant import primitives as opcodes
from antlab.problems.ant.primitives import ARITY, CHOOSER, NAMES, NEUT_PROGN
from antlab.program.tree import Program

# Commas and quotes only separate, so a spreadsheet's column of programs reads as it is.
_TOKEN = re.compile(r"""[;#][^\n]*|[()]|[^\s(),;#"']+(?:\(\))?""")
_ANY_PROGN = -1  # Lisp's progn, which becomes progn2, 3 or 4 by its arguments
_SPELLINGS = {name.replace("-", ""): gene for gene, name in enumerate(NAMES)} | {
    "prog2": opcodes.PROGN2,
    "prog3": opcodes.PROGN3,
    "prog4": opcodes.PROGN4,
    "progn": _ANY_PROGN,
    "moveforward": opcodes.MOVE,
}
# DEAP's turn_left turns clockwise on the printed map.
_DEAP_TURNS = {"turn_left": opcodes.RIGHT, "turn_right": opcodes.LEFT}
_ECJ_BEST = re.compile(r"Best Individual of Run:.*?Tree 0:(.*?)(?:\n\s*\n|\Z)", re.DOTALL)


def check_name(name: str) -> None:
    """Refuse a name that could not be read back from a program's text."""
    if not re.fullmatch(r"""[^\s(),;#"']+""", name) or not name.isprintable():
        raise InputError(
            f"{quoted(name)} cannot stand in a program. "
            "Give it a name without spaces, brackets, quotes, commas, ; or #."
        )


def parse(text: str) -> Program:
    """The one program in `text`."""
    programs = list(itertools.islice(_Parser(text).programs(), 2))
    if len(programs) != 1:
        raise InputError(f"there is {'more than one' if programs else 'no'} program in the text.")
    return programs[0]


def parse_all(text: str) -> list[Program]:
    """Every program in `text`, or the best of run if it is an ECJ log."""
    if "Best Individual" in text and "Tree 0:" in text:
        best = _ECJ_BEST.search(text)
        if not best:
            raise InputError("this ECJ log has no best individual of run. Did the run finish?")
        text = "\n" * text.count("\n", 0, best.start(1)) + best[1]  # keeps the line numbers
    programs = list(_Parser(text).programs())
    if not programs:
        raise InputError("there is no program in the text.")
    return programs


@lru_cache(maxsize=256)
def _gene(word: str) -> int | None:
    word = word.lower().removesuffix("()")
    return _DEAP_TURNS.get(word, _SPELLINGS.get(word.replace("-", "").replace("_", "")))


class _Parser:
    """Takes both `(f a b)` and `f(a, b)`, with a stack of open calls in place of recursion."""

    def __init__(self, text: str) -> None:
        self.text = text

    def fail(self, offset: int, problem: str) -> NoReturn:
        line = self.text.count("\n", 0, offset) + 1
        column = offset - self.text.rfind("\n", 0, offset)
        raise InputError(f"line {line}, column {column}: {problem}")

    def programs(self) -> Iterator[Program]:
        genes = bytearray()
        calls: list[list[int]] = []  # each: gene, index in genes, offset in text, arguments seen
        tokens = (match for match in _TOKEN.finditer(self.text) if match[0][0] not in ";#")
        token = next(tokens, None)
        while token:
            word, offset = token[0], token.start()
            token = next(tokens, None)
            if word == ")":
                if not calls:
                    self.fail(offset, "this ) closes nothing.")
                self.close(genes, *calls.pop())
            else:
                opens = word == "("
                if opens:
                    if not token or token[0] in "()":
                        self.fail(offset, "a name must follow this (.")
                    word, offset = token[0], token.start()
                    token = next(tokens, None)
                gene = self.gene(word, offset, genes)
                if not opens and (ARITY[gene] or gene == _ANY_PROGN):
                    if not token or token[0] != "(":
                        self.fail(offset, f"{word} needs brackets, as in ({word} ...).")
                    opens, token = True, next(tokens, None)
                if calls:
                    calls[-1][3] += 1
                if opens:
                    calls.append([gene, len(genes), offset, 0])
                genes.append(opcodes.PROGN2 if gene == _ANY_PROGN else gene)
            if not calls:
                try:
                    yield Program(bytes(genes))
                except InputError as error:
                    self.fail(offset, str(error))
                genes.clear()
        if calls:
            self.fail(calls[-1][2], f"the ( of this {NAMES[genes[calls[-1][1]]]} is never closed.")

    def gene(self, word: str, offset: int, before: bytearray) -> int:
        gene = _gene(word)
        wants_chooser = bool(before) and before[-1] == NEUT_PROGN
        if wants_chooser and (gene is None or gene < CHOOSER):
            self.fail(offset, f"neut-progn takes a chooser from 0 to 3 first, not {quoted(word)}.")
        if gene is None:
            self.fail(offset, f"unknown name {quoted(word)}. {suggest(word, NAMES[:CHOOSER])}")
        if gene >= CHOOSER and not wants_chooser:
            self.fail(offset, "a number can only be the first argument of neut-progn.")
        if len(before) >= limits.PROGRAM_SIZE:
            self.fail(offset, f"the program passes the limit of {limits.PROGRAM_SIZE:,} nodes.")
        return gene

    def close(self, genes: bytearray, gene: int, index: int, offset: int, arguments: int) -> None:
        if gene == _ANY_PROGN:
            if not 2 <= arguments <= 4:
                self.fail(offset, f"progn takes 2 to 4 arguments, not {arguments}.")
            genes[index] = opcodes.PROGN2 + arguments - 2
        elif arguments != ARITY[gene]:
            self.fail(offset, f"{NAMES[gene]} takes {ARITY[gene]} arguments, not {arguments}.")

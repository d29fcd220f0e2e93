"""Scores programs on all the rows of a truth table at once, a bit for each row.

A tree becomes a list of gates, each of them the same bitwise choice among three registers, so that
running them needs no branch. A register holds a constant, an input, or a level of the stack:

    (or (not a) b)      r = 0 if a else 1
                        r = 1 if r else b
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from antlab.arrays import Bits, Indices, Words
from antlab.compiler.blocks import ROW_BLOCK, block_choose
from antlab.compiler.jit import inline, kernel
from antlab.compiler.machine import count_ones, either
from antlab.compiler.watch import Watch, spend
from antlab.gp.generation import TWIN, Generation, copy_score, words_for
from antlab.gp.primitives import Primitives
from antlab.gp.search import Scoring
from antlab.gp.trees import opcode, span
from antlab.problems.truth_table.table import TruthTable

# The table is taken in slices of so many words, which keeps the registers in the nearest cache.
_SLICE = 4 * ROW_BLOCK
_A, _B, _C, _FALSE, _TRUE = range(5)
_PLAIN, _NEGATED = 0, -1
# The test, the value if it holds and whether that is negated, the value if not, and whether
# the whole is negated. A chooser's row is that of the neut-progn whose first argument it is.
_GATES = {
    "and": (_A, _B, _PLAIN, _FALSE, _PLAIN),
    "or": (_A, _TRUE, _PLAIN, _B, _PLAIN),
    "not": (_A, _FALSE, _PLAIN, _TRUE, _PLAIN),
    "if": (_A, _B, _PLAIN, _C, _PLAIN),
    "nand": (_A, _B, _PLAIN, _FALSE, _NEGATED),
    "nor": (_A, _TRUE, _PLAIN, _B, _NEGATED),
    "xor": (_A, _B, _NEGATED, _B, _PLAIN),
    "0": (_TRUE, _FALSE, _PLAIN, _FALSE, _PLAIN),
    "1": (_TRUE, _B, _PLAIN, _FALSE, _PLAIN),
    "2": (_TRUE, _C, _PLAIN, _FALSE, _PLAIN),
    "3": (_B, _TRUE, _PLAIN, _C, _PLAIN),
}
_GATE, _TARGET = 5, 6  # the last two columns of an instruction; the first five are its operands


class Scorer(NamedTuple):
    arity: Indices  # by opcode
    gates: Indices  # by opcode
    neutral: int
    registers: Bits  # false, true, the inputs, then the stack: a slice of each
    columns: Bits  # by slice: its false, true and inputs
    outputs: Bits
    rows: Bits  # a bit for each row that there is
    stack: Indices  # the register of each value that waits for its function
    instructions: Indices
    evaluations: Indices
    shortcuts: bool


def _words(number: int, count: int) -> Bits:
    return np.frombuffer(number.to_bytes(8 * count, "little"), np.uint64).copy()


@lru_cache(maxsize=4)
def _packed(table: TruthTable) -> tuple[Bits, Bits, Bits]:
    slices, every = -(-words_for(table.rows) // _SLICE), (1 << table.rows) - 1
    columns = [_words(bits, slices * _SLICE) for bits in (0, every, *table.columns)]
    sliced = np.hstack([column.reshape(slices, _SLICE) for column in columns])
    return sliced, _words(table.outputs, slices * _SLICE), columns[1]


def _aligned(words: int) -> Bits:
    """A vector that lies across two lines of the cache takes twice as long to load."""
    room = np.empty(words + ROW_BLOCK, np.uint64)
    return room[-room.ctypes.data // 8 % ROW_BLOCK :][:words]


def table_scoring(
    table: TruthTable, primitives: Primitives, size_limit: int, shortcuts: bool
) -> Scoring:
    columns, outputs, rows = _packed(table)
    scorer = Scorer(
        arity=np.array(primitives.arities, np.int64),
        gates=np.array([_GATES.get(name, _GATES["0"]) for name in primitives.names], np.int64),
        neutral=primitives.neutral,
        registers=_aligned((len(primitives.names) + 2 + size_limit) * _SLICE),
        columns=columns,
        outputs=outputs,
        rows=rows,
        stack=np.zeros(size_limit + 3, np.int64),
        instructions=np.empty((size_limit + 1, _TARGET + 1), np.int64),
        evaluations=np.zeros(1, np.int64),
        shortcuts=shortcuts,
    )
    scorer.instructions[:, _FALSE], scorer.instructions[:, _TRUE] = 0, _SLICE
    return Scoring(score, scorer, scorer.evaluations)


@inline
def _compile(scorer: Scorer, nodes: Words, root: int) -> tuple[int, int]:
    """List the functions from last to first. Returns their count, and the root's register.

    Every node writes an instruction, and that of a terminal is written over by the next.
    """
    stack, instructions, first_free = scorer.stack, scorer.instructions, len(scorer.arity) + 2
    count, top, register, following = 0, 2, 0, 0
    for node in range(root + span(nodes, root) - 1, root - 1, -1):
        code = opcode(nodes, node)
        arity = scorer.arity[code]
        instructions[count, _A], instructions[count, _B] = register, stack[top - 1]
        instructions[count, _C] = stack[top - 2]
        instructions[count, _GATE] = either(code == scorer.neutral, following, code)
        top += 1 - arity
        register = either(arity > 0, first_free + top - 3, 2 + code) * _SLICE
        instructions[count, _TARGET] = stack[top] = register
        count, following = count + (arity > 0), code
    return count, register


@inline
def _run(scorer: Scorer, count: int, words: int) -> None:
    instructions, gates, registers = scorer.instructions, scorer.gates, scorer.registers
    for number in range(count):
        gate, target = instructions[number, _GATE], instructions[number, _TARGET]
        test, then = instructions[number, gates[gate, 0]], instructions[number, gates[gate, 1]]
        flip, otherwise, negate = (
            gates[gate, 2],
            instructions[number, gates[gate, 3]],
            gates[gate, 4],
        )
        for at in range(0, words, ROW_BLOCK):
            block_choose(registers, test + at, then + at, otherwise + at, flip, negate, target + at)


@kernel
def score(watch: Watch, scorer: Scorer, children: Generation, parents: Generation) -> None:
    registers, columns, errors = scorer.registers, scorer.columns, children.errors
    loaded = -1
    for child in range(len(errors)):
        twin = children.origins[child, TWIN]
        if twin >= 0 and scorer.shortcuts:
            copy_score(parents, twin, children, child)
            continue
        count, result = _compile(scorer, children.nodes, children.starts[child])
        wrong = 0
        for part in range(len(columns)):
            if part != loaded:
                for word in range(columns.shape[1]):
                    registers[word] = columns[part, word]
                loaded = part
            first = part * _SLICE
            words = min(_SLICE, errors.shape[1] - first)
            if words > ROW_BLOCK:  # a count that is known when compiling unrolls the loop
                _run(scorer, count, _SLICE)
            else:
                _run(scorer, count, ROW_BLOCK)
            for word in range(words):
                differences = registers[result + word] ^ scorer.outputs[first + word]
                errors[child, first + word] = differences = differences & scorer.rows[first + word]
                wrong += count_ones(differences)
            spend(watch, 8 * count + 128)
        children.totals[child] = wrong
        scorer.evaluations[0] += 1

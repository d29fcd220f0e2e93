"""Tidy CSV: a row a run, a cell, a comparison or a generation. Rates are fractions."""

import csv
import itertools
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from antlab.errors import printable
from antlab.experiments.results import Results, measured_generations
from antlab.report.comparisons import Comparison
from antlab.report.summary import Summary

Rows = Iterator[list[object]]
# Varied settings whose names the results have taken.
_RENAMED = {"seed": "scenario_seed", "generations": "max_generations"}
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(path: Path, rows: Iterable[list[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def run_rows(results: Results, cells: list[Summary]) -> Rows:
    tests = ["test_remaining"] * any(cell.test_remaining for cell in cells)
    figures = ["remaining", "generations", "individuals", "cost", "mean_size", *tests, "program"]
    yield [*_key_headings(cells), "run", "seed", "solved", *figures]
    for cell in cells:
        key = _key(cell)
        for run in results.runs(cell.cell):
            solved = "false" if run.cost is None else "true"
            values = [_field(getattr(run, name)) for name in figures]
            yield [*key, run.number, run.seed, solved, *values]


def cell_rows(cells: list[Summary]) -> Rows:
    has_tests = any(cell.test_remaining for cell in cells)
    names = ["success_rate", "mean_remaining", "effort", *["mean_test_remaining"] * has_tests]
    names += [f"{measure}_over_run" for measure in cells[0].curves]
    headings = [_field(f"{name}{end}") for name in names for end in ("", "_low", "_high")]
    yield [*_key_headings(cells), "runs", "solved", *headings, "mean_size"]
    for cell in cells:
        estimates: list[Iterable[float]] = [cell.success, cell.remaining, cell.effort]
        estimates += [cell.test_remaining or [math.nan] * 3] * has_tests
        estimates += [curve.overall for curve in cell.curves.values()]
        figures = map(_field, itertools.chain(*estimates))
        yield [*_key(cell), cell.runs, cell.solved, *figures, cell.mean_size]


def comparison_rows(comparisons: list[Comparison], cells: list[Summary]) -> Rows:
    keys = _key_headings(cells)
    yield [
        "factor",
        *(f"{which}_{key}" for which in ("first", "second") for key in keys),
        *("success_difference", "fisher_p", "fisher_p_holm"),
        *("vargha_delaney_a", "mann_whitney_p", "mann_whitney_p_holm"),
    ]
    for factor, first, second, success, fitness in comparisons:
        yield [_field(factor.name), *_key(first), *_key(second), *success, *fitness]


def generation_rows(results: Results, cells: list[Summary]) -> Rows:
    measures = [measure.name for measure in results.about.measures]
    yield [*_key_headings(cells), "run", "seed", "generation", *map(_field, measures)]
    for cell in cells:
        key, curves = _key(cell), [results.curves(cell.cell, measure) for measure in measures]
        for run, *columns in zip(results.runs(cell.cell), *curves, strict=False):
            generations = measured_generations(results.about.measure_every, run.generations)
            for generation, *values in zip(
                generations, *(c.tolist() for c in columns), strict=False
            ):
                yield [*key, run.number, run.seed, generation, *map(_field, values)]


def _key_headings(cells: list[Summary]) -> list[object]:
    return ["cell", *(_field(_RENAMED.get(name, name)) for name in cells[0].varied)]


def _key(cell: Summary) -> list[object]:
    return [cell.cell.id, *map(_field, cell.varied.values())]


def _field(value: object) -> object:
    """An unknown number is left empty, and no text can be taken for a spreadsheet's formula."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, str):
        text = value if value.isprintable() else printable(value)
        return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
    return value

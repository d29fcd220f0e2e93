"""The tables of any sweep."""

from antlab.errors import printable
from antlab.experiments.effort import describe_effort, describe_rate
from antlab.experiments.results import Measured, Results, describe_values, show_name, show_value
from antlab.report.comparisons import SIGNIFICANCE, Comparison
from antlab.report.factors import Factor, label, values_of
from antlab.report.parts import Table
from antlab.report.summary import Summary, describe_mean
from antlab.settings import SETTINGS


def cell_table(cells: list[Summary], factors: list[Factor], title: str = "Every cell") -> Table:
    has_tests = any(cell.test_remaining for cell in cells)
    header = [
        "Runs",
        "Solved",
        "Food left",
        "Effort",
        *["Left on test trails"] * has_tests,
    ]
    rows = [
        [
            *map(show_value, values_of(cell, factors).values()),
            f"{cell.runs:,}",
            describe_rate(cell.success),
            describe_mean(cell.remaining),
            describe_effort(cell.effort),
            *[describe_mean(cell.test_remaining) if cell.test_remaining else "–"] * has_tests,
        ]
        for cell in cells
    ]
    caption = (
        "Success has Wilson's interval. Food left is a mean, with Student's. Effort is Koza's, for "
        "a 99% chance of a solution: it counts individuals, or evaluations for archive and random, "
        "and its interval comes from Wilson's. With no success only its lower limit is known. It "
        "is the least over all run lengths, which flatters small samples: one lucky run can set it."
    )
    return Table(title, caption, [*_headings(factors), *header], rows, len(factors))


def measure_table(cells: list[Summary], factors: list[Factor], measures: list[Measured]) -> Table:
    rows = [
        [
            *map(show_value, values_of(cell, factors).values()),
            *(describe_mean(cell.curves[m.name].overall, m.is_share) for m in measures),
        ]
        for cell in cells
    ]
    header = [*_headings(factors), *(printable(measure.label) for measure in measures)]
    caption = "Each run's mean over its measured generations, averaged over the runs."
    return Table("Measures over the whole run", caption, header, rows, len(factors))


def comparison_table(comparisons: list[Comparison], factors: list[Factor]) -> Table:
    rows = []
    for factor, first, second, success, fitness in sorted(comparisons, key=lambda c: c.least_p):
        # Where a setting plays no part in one of the two, the other's value is the one to show.
        shared = {
            name: second.varied.get(name) if value is None else value
            for name, value in values_of(first, factors).items()
            if name != factor.name
        }
        rows.append(
            [
                f"{label(second, [factor])} against {label(first, [factor])}",
                *[describe_values(shared)] * bool(shared),
                f"{success.effect * 100:+.1f}",
                _p(success.p_holm),
                f"{fitness.effect:.2f}",
                _p(fitness.p_holm),
            ]
        )
    labels = ["Comparison", *["At"] * (len(factors) > 1)]
    header = [*labels, "Success, % points", "Fisher p", "A", "Mann–Whitney p"]
    caption = (
        "Pairs of cells that differ in one factor, the clearest first. The tests are two-sided, "
        f"and each p has Holm's correction over all {len(rows):,} pairs; * marks those under "
        f"{SIGNIFICANCE}. A is Vargha and Delaney's: the chance that a run of the first named "
        "leaves less food than a run of the other, a tie counting half."
    )
    return Table("Comparisons", caption, header, rows, len(labels))


def count_significant(comparisons: list[Comparison]) -> str:
    success = sum(comparison.success.p_holm < SIGNIFICANCE for comparison in comparisons)
    fitness = sum(comparison.fitness.p_holm < SIGNIFICANCE for comparison in comparisons)
    return (
        f"Of {len(comparisons):,} compared pairs, {success:,} differ in success and {fitness:,} in "
        f"food remaining (p < {SIGNIFICANCE} after Holm's correction)."
    )


def settings_table(results: Results, cells: list[Summary]) -> Table:
    trails = results.trails()

    def shown(value: object) -> str:
        if isinstance(value, list):
            names = [trails[str(key)].name if str(key) in trails else "?" for key in value]
            return " + ".join(names)
        return "" if value is None else str(value).lower() if type(value) is bool else str(value)

    rows = []
    for name in SETTINGS:
        values = dict.fromkeys(shown(c.cell.settings.get(name)) for c in cells if c.uses(name))
        if any(values):
            rows.append([show_name(name), printable(", ".join(v or "unset" for v in values))])
    caption = "Where they are not set, the depths follow the series and the steps the trail."
    return Table("Settings", caption, ["Setting", "Values"], rows, labels=2)


def _headings(factors: list[Factor]) -> list[str]:
    return [show_name(factor.name).capitalize() for factor in factors]


def _p(p: float) -> str:
    return f"{'<0.0001' if p < 0.0001 else f'{p:.2g}'}{' *' * (p < SIGNIFICANCE)}"

"""Chooses what a report holds, from the shape of its sweep."""

from antlab.errors import printable
from antlab.experiments.results import Results
from antlab.problems.ant.figures.paper import paper_parts, with_figure_10
from antlab.report import tables
from antlab.report.comparisons import Comparison
from antlab.report.course_plots import measure_curves, success_curves
from antlab.report.factors import Factor
from antlab.report.outcome_plots import outcome_pictures
from antlab.report.parts import Picture, Report, Section, Table
from antlab.report.summary import Summary, ranked

_MOST_IN_TERMINAL, _BEST_IN_TERMINAL = 30, 10


def compose(
    results: Results, cells: list[Summary], factors: list[Factor], comparisons: list[Comparison]
) -> Report:
    about, every_cell = results.about, tables.cell_table(cells, factors)
    paper = paper_parts(results, cells, factors)
    outcomes = with_figure_10(outcome_pictures(cells, factors), factors)
    measures: list[Table | Picture] = [measure_curves(cells, factors, m) for m in about.measures]
    if about.measures:
        measures.append(tables.measure_table(cells, factors, about.measures))
    sections = [
        Section("The paper's tables and figures", paper),
        Section("Outcomes", [*outcomes, success_curves(cells, factors), every_cell]),
        Section("Measures", measures),
        Section("Comparisons", [tables.comparison_table(comparisons, factors)][: len(comparisons)]),
        Section("Settings", [tables.settings_table(results, cells)]),
    ]

    highlights: list[Table | str] = [every_cell]
    if len(cells) > _MOST_IN_TERMINAL:
        title = f"The {_BEST_IN_TERMINAL} most successful cells (picking the best flatters them)"
        highlights = [tables.cell_table(ranked(cells)[:_BEST_IN_TERMINAL], factors, title)]
    highlights += [
        part
        for part in [*paper, *measures]
        if isinstance(part, Table) and len(part.rows) <= _MOST_IN_TERMINAL
    ]
    if comparisons:
        highlights.append(tables.count_significant(comparisons))

    runs = sum(cell.runs for cell in cells)
    extent = (
        f"{runs:,} run{'s' * (runs > 1)} in {len(cells):,} cell{'s' * (len(cells) > 1)}, by antlab "
        f"{printable(about.antlab)} (engine {about.engine}). Intervals are 95%."
    )
    title, description = printable(about.scenario), printable(about.description)
    sections = [section for section in sections if section.parts]
    return Report(title, description, extent, _caveats(results, cells), sections, highlights)


def _caveats(results: Results, cells: list[Summary]) -> list[str]:
    caveats, each = [], results.about.runs
    planned, made = each * len(results.cells), sum(min(cell.runs, each) for cell in cells)
    if made < planned:
        caveats.append(
            f"The sweep is not finished: it has {made:,} of its {planned:,} runs. "
            "Its own command goes on with it."
        )
    if any(curve.thins_out for cell in cells for curve in cell.curves.values()):
        caveats.append(
            "Runs that ended early drop out of the measures' curves, which then lean to the "
            "failures. Sweep with stop-on-solution = false to avoid that."
        )
    return caveats

"""Tables 3 and 4 of Ricalde and Rodríguez-Vázquez (2007), with a sweep's figures beside them."""

from antlab.experiments.effort import describe_effort
from antlab.experiments.results import Results, Value, show_value
from antlab.problems.ant.figures.paper_maps import Grid
from antlab.problems.ant.trail import load_trail, parse_trail
from antlab.report.parts import Table
from antlab.report.summary import Summary, describe_mean, ranked

_SETTINGS = {
    "algorithm": "gp",
    "population": 150,
    "generations": 333,
    "selection": "tournament",
    "tournament_size": 3,
    "elite": 1,
    "mutation_kind": "point",
    "progn4": False,
    **dict.fromkeys(["function_points", "initial_depth", "max_depth", "max_size", "steps"]),
}
# By series: crossover, mutation and mean food remaining.
_LEAST_REMAINING = {
    "normal": (1.0, 0.09, 2.82),
    "simple": (0.45, 0.07, 2.72),
    "advanced": (0.6, 0.07, 1.42),
}
_EFFORTS = (
    ("Koza's GP", 450_000, "48/111"),
    ("PDGP", 336_000, "–"),
    ("Strict hill climbing", 188_000, "8/50"),
    ("Neutral CGP", 173_000, "32/100"),
    ("Restricted EP", 136_000, "47/50"),
    ("One pellet visible at a time", 120_000, "19/50"),
)
_PAPERS_EFFORT = ("advanced", 0.6, 0.05), 149_000, "42/50"
_FLATTERED = "The best of many cells is flattered by luck, here as in the paper."


def has_papers_settings(results: Results, cells: list[Summary]) -> bool:
    """Published figures stand only beside runs that they can be compared with."""
    if not all(_SETTINGS.items() <= cell.cell.settings.items() for cell in cells):
        return False
    trails, stored = cells[0].cell.settings.get("trail"), results.trails()
    trained_on = [parse_trail(trail.text) for key, trail in stored.items() if trails == [key]]
    return trained_on == [load_trail("santa-fe")]


def published_tables(grid: Grid) -> list[Table]:
    by_series = {
        name: [c for key, c in grid.items() if key[0] == name] for name in _LEAST_REMAINING
    }
    by_series = {name: cells for name, cells in by_series.items() if cells}
    return [_table_3(grid, by_series), _table_4(grid, by_series)]


def _table_3(grid: Grid, by_series: dict[str, list[Summary]]) -> Table:
    rows = []
    for series, cells in by_series.items():
        crossover, mutation, published = _LEAST_REMAINING[series]
        there = grid.get((series, crossover, mutation))
        best = min(cells, key=lambda cell: cell.remaining.value)
        rows.append(
            [
                series,
                _rates(crossover, mutation),
                f"{published:.2f}",
                describe_mean(there.remaining) if there else "–",
                _rates(best.varied["crossover"], best.varied["mutation"]),
                describe_mean(best.remaining),
            ]
        )
    header = [
        "Series",
        "Paper's best",
        "Published",
        "antlab there",
        "antlab's best",
        "antlab there",
    ]
    caption = f"Settings are crossover, then mutation. {_FLATTERED}"
    return Table("Table 3. Least mean food remaining", caption, header, rows)


def _table_4(grid: Grid, by_series: dict[str, list[Summary]]) -> Table:
    def ours(cell: Summary | None) -> list[str]:
        return [describe_effort(cell.effort), f"{cell.solved}/{cell.runs}"] if cell else ["", ""]

    rows = [[method, f"{effort:,}", solved, "", ""] for method, effort, solved in _EFFORTS]
    key, effort, solved = _PAPERS_EFFORT
    rows.append([f"{key[0]}, {_rates(*key[1:])}", f"{effort:,}", solved, *ours(grid.get(key))])
    for series, cells in by_series.items():
        best = ranked(cells)[0]
        rates = _rates(best.varied["crossover"], best.varied["mutation"])
        rows.append([f"{series}, most solved: {rates}", "", "", *ours(best)])
    header = ["Method", "Published", "Solved", "antlab", "Solved"]
    caption = f"The other methods' figures are as the paper quotes them. {_FLATTERED}"
    return Table("Table 4. Effort to solve the Santa Fe trail", caption, header, rows)


def _rates(crossover: Value, mutation: Value) -> str:
    return f"{show_value(crossover)}, {show_value(mutation)}"

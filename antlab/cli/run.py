"""antlab run"""

import math
from collections.abc import Iterable
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

import click

from antlab import limits
from antlab.cli.options import (
    chosen_scenario,
    chosen_settings,
    json_option,
    named_code,
    setting_options,
    workers_option,
)
from antlab.cli.output import note, note_cluster_sample, note_compilation, print_json, progress
from antlab.errors import printable
from antlab.experiments.effort import describe_effort, describe_rate, effort, success_rate
from antlab.files import check_writable, named_file
from antlab.settings import SETTINGS, Settings

if TYPE_CHECKING:
    from antlab.evolution import Result

_HISTORY_MEASURES = ("error_diversity", "behavioural_diversity")


@click.command("run")
@click.argument("scenario_name", metavar="[SCENARIO]", required=False)
@click.option(
    "--runs", type=click.IntRange(1, limits.RUNS), metavar="N", help="Seeds from --seed upwards."
)
@workers_option
@click.option(
    "--save", "save_path", type=named_file, metavar="FILE", help="Save the best ant of all."
)
@json_option
@click.option("--history", is_flag=True, help="Also print each generation's measures.")
@click.option(
    "--measure", "extra", multiple=True, metavar="NAME", help="Add a measure to the history."
)
@setting_options()
def run_command(
    scenario_name: str | None,
    runs: int | None,
    workers: int | None,
    save_path: Path | None,
    as_json: bool,
    history: bool,
    extra: tuple[str, ...],
    **options: Any,
) -> None:
    """Evolve without the lab, once or many times."""
    scenario = chosen_scenario(scenario_name)
    settings, runs = chosen_settings(scenario, options), runs or scenario.runs or 1
    if save_path:
        code = named_code({name: getattr(settings, name) for name in SETTINGS})
        inputs = filter(None, [scenario_name, *options["trail"], *options["test_trail"]])
        check_writable(save_path, [*map(named_file, inputs), *(each.path for each in code)])

    from antlab.evolution import Evolution, draw_seed, measure_named
    from antlab.saved import save
    from antlab.threads import cores, in_order

    history = history or bool(extra)
    measures = [measure_named(name) for name in (*_HISTORY_MEASURES, *scenario.measures, *extra)]
    measures = list(dict.fromkeys(measures)) if history else []
    note_cluster_sample(measures, settings.population)
    seed = draw_seed() if settings.seed is None else settings.seed
    limits.check("the last seed", seed + runs - 1, limits.SEED)
    first = Evolution(settings.replace(seed=seed), measures=measures)
    if settings.seed is None:
        note(f"drew the seed {seed}.")
    note_compilation()

    stop, tally = Event(), _Tally()

    def run(number: int) -> "Result":
        if number == 0:
            return first.run(stop=stop)
        return Evolution(settings.replace(seed=seed + number), measures=measures).run(stop=stop)

    if runs == 1:
        bar = progress("generations", settings.last_generation, lambda: first.generation)
    else:
        bar = progress("runs", runs, lambda: tally.runs)
    try:
        with bar:
            for result in in_order(run, range(runs), workers or cores()):
                tally.add(result)
                if as_json:
                    print_json(_fields(result, history))
                else:
                    print(*_lines(result, history, alone=runs == 1), sep="\n")
    finally:
        stop.set()
        # Cut short before any run ended, the first one's best so far is still worth keeping.
        if save_path and (best := tally.best or (first.generation and first.run(stop=stop))):
            save(best, save_path)
            note(f"saved the ant of seed {best.seed} to {save_path}.")
        if runs > 1 and tally.runs:
            for line in tally.summary(settings):
                note(line) if as_json else print(line)


class _Tally:
    def __init__(self) -> None:
        self.runs = self.remaining = self.individuals = 0
        self.costs: list[int] = []
        self.best: Result | None = None

    def add(self, result: "Result") -> None:
        self.runs += 1
        self.remaining += result.remaining
        self.individuals += result.cost if result.solved else result.individuals
        self.costs += [result.cost] * result.solved
        if not self.best or result.remaining < self.best.remaining:
            self.best = result

    def summary(self, settings: Settings) -> Iterable[str]:
        solved = len(self.costs)
        unit = _unit(settings)
        rate = describe_rate(success_rate(solved, self.runs))
        yield f"Solved {solved:,} of {self.runs:,}: {rate}. Intervals are 95%."
        yield f"Effort in {unit}: {describe_effort(effort(self.costs, self.runs, settings.budget))}"
        if solved:
            yield f"Mean {unit} per solution: {self.individuals / solved:,.0f}"
        yield f"Mean food remaining: {self.remaining / self.runs:.2f}"


def _unit(settings: Settings) -> str:
    return "evaluations" if settings.applies("evaluations") else "individuals"


def _fields(result: "Result", history: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "seed": result.seed,
        "solved": result.solved,
        "remaining": result.remaining,
        "program": str(result.program),
        "generations": result.generation,
        "individuals": result.individuals,
        "evaluations": result.evaluations,
        "mean_size": result.mean_size,
        "seconds": round(result.seconds, 6),
    }
    if trails := result.settings.test_trails:
        pairs = zip(trails, result.test_scores(), strict=True)
        fields["tests"] = [{"trail": trail.name, **score._asdict()} for trail, score in pairs]
    if history:
        fields["history"] = {
            name: [None if math.isnan(value) else _plain(name, value) for value in column.tolist()]
            for name, column in result.history.items()
        }
    return fields


def _plain(name: str, value: float) -> float:
    return int(value) if name in ("best", "cluster_count") else value


def _lines(result: "Result", history: bool, alone: bool) -> Iterable[str]:
    if history:
        yield "  ".join(["generation", *(f"{name:>7}" for name in result.history)])
        for index in range(result.generation):
            cells = [f"{v[index]:>{max(7, len(n))}.4g}" for n, v in result.history.items()]
            yield "  ".join([f"{index + 1:>10}", *cells])
    if result.solved:
        cost = f"{result.cost:,} {_unit(result.settings)}"
        outcome = f"solved in generation {result.found_in:,}, after {cost}"
    else:
        outcome = f"{result.remaining:,} left after generation {result.generation:,}"
    yield f"seed {result.seed}: {outcome}"
    for trail, score in zip(result.settings.test_trails, result.test_scores(), strict=True):
        yield f"  on {printable(trail.name)}, not trained on: {score.remaining:,} left"
    if alone:
        yield str(result.program)

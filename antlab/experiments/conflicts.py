"""Whether a sweep may go on in a results file: its runs must be the ones that the plan gives."""

from threading import Event

from antlab.experiments.facts import full_settings
from antlab.experiments.plan import Cell, Plan
from antlab.experiments.results import Results, Run, StoredCell, describe_values, show_name
from antlab.experiments.trial import Trial
from antlab.settings import SETTINGS


def conflict_between(results: Results, plan: Plan) -> str | None:
    """The first reason why not, if there is one."""
    about, cells = results.about, {cell.key: cell for cell in plan.cells}
    for stored in results.cells:
        if stored.key not in cells:
            label = describe_values(stored.varied)
            return f"it is of another sweep, with a cell that this one lacks ({label})"
        if conflict := _difference(stored, cells[stored.key], results):
            return conflict
    names = [measure.name for measure in about.measures]
    if set(names) != set(plan.measures):
        return f"its runs have other measures ({', '.join(names) or 'none'})"
    if names and about.measure_every != plan.measure_every:
        return f"its runs have another measure-every ({about.measure_every})"
    return None


def _difference(stored: StoredCell, cell: Cell, results: Results) -> str | None:
    old, new = stored.facts, cell.facts
    for name, value in full_settings(cell.settings).items():
        if (name in old.used or name in new.used) and (was := stored.settings[name]) != value:
            if name == "params":
                return f"its runs have other parameters ({SETTINGS[name].show(was) or 'none'})"
            detail = "" if isinstance(was, list) else f" ({'unset' if was is None else was})"
            return f"its runs have another {show_name(name)}{detail}"
    if old.engine != new.engine:
        algorithm = cell.settings.algorithm
        return f"engine {old.engine} of {algorithm} made it, and {new.engine} gives other runs"
    if old.numpy is None:
        # Format 1 kept no note of these, so one run is made again to see if they have changed.
        run = next(results.runs(stored), None) if cell.settings.code and new.numpy else None
        if run and not _repeats(cell, run):
            return (
                "its runs no longer repeat: NumPy, or a module that the code imports, has changed"
            )
    elif changed := sorted(name for name, _ in {*old.modules} ^ {*new.modules}):
        return f"{changed[0]}, which the code imports, has changed since its runs were made"
    elif old.numpy != new.numpy:
        return f"its runs drew from NumPy {old.numpy}, and {new.numpy} may give other numbers"
    return None


def _repeats(cell: Cell, run: Run) -> bool:
    result = Trial(cell.settings.replace(seed=run.seed)).finish(Event())
    return (str(result.program), result.mean_size) == (run.program, run.mean_size)

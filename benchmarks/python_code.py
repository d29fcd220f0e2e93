"""Users' Python in antlab and in DEAP: a crossover for every child, and a whole problem."""

import time
from collections.abc import Callable, Iterator
from statistics import mean, median
from typing import Any

import numpy as np
from deap import gp

import antlab
from benchmarks import deap_runs
from benchmarks.table import Row

ROUNDS = 3
XS = np.linspace(-1, 1, 20)
YS = XS**4 + XS**3 + XS**2 + XS
FUNCTIONS = {"add": np.add, "sub": np.subtract, "mul": np.multiply}
MEANINGS = FUNCTIONS | {"x": XS, "one": 1.0}


def crossover(depth_limit: int) -> Callable[..., antlab.Program]:
    """What DEAP's own does: one try, and a copy of the parent if the child is too deep."""

    def cross(first: antlab.Program, second: antlab.Program, rng: Any) -> antlab.Program:
        child = first.replace(rng.integers(first.size), second.subtree(rng.integers(second.size)))
        return child if child.depth <= depth_limit else first

    return cross


def run_quartic_in_deap(settings: antlab.Settings, seed: int) -> float:
    primitives = gp.PrimitiveSet("quartic", 1)
    for name, function in FUNCTIONS.items():
        primitives.addPrimitive(function, 2, name=name)
    primitives.addTerminal(1.0)
    return deap_runs.run(settings, seed, primitives, lambda f: abs(f(XS) - YS).sum())


def compared(what: str, settings: antlab.Settings, in_deap: Callable[..., float]) -> Row:
    antlab.run(settings, generations=2)
    ratios, speeds, sizes = [], [], []
    for seed in range(1, ROUNDS + 1):
        began = time.process_time()
        ours = antlab.run(settings, seed=seed).mean_size
        between = time.process_time()
        sizes.append((ours, in_deap(settings, seed)))
        ratios.append((time.process_time() - between) / (between - began))
        speeds.append(settings.budget / (between - began))
    ours, theirs = map(mean, zip(*sizes, strict=True))
    spread = f"{median(ratios):.1f}× ({min(ratios):.1f} to {max(ratios):.1f})"
    return Row(what, f"{spread}; {median(speeds):,.0f} a second; sizes {ours:.0f} and {theirs:.0f}")


def rows() -> Iterator[Row]:
    for workload in ("small", "large"):
        usual = antlab.load_scenario(f"benchmark-{workload}").settings(crossover=1.0)
        uniform = usual.replace(function_points=None)
        own = uniform.replace(crossover_kind=crossover(usual.depth_limit))
        yield compared(f"{workload}: a Python crossover, over DEAP", own, deap_runs.run_ant)

        primitives = dict.fromkeys(FUNCTIONS, 2) | {"x": 0, "one": 0}
        quartic = antlab.Problem(primitives, lambda program: abs(program.evaluate(MEANINGS) - YS))
        settings = antlab.load_scenario(f"benchmark-{workload}").settings(problem=quartic)
        yield compared(f"{workload}: a Python problem, over DEAP", settings, run_quartic_in_deap)

"""Runs, and what can be learnt from them."""

from antlab.evolution.measures import MEASURES, measure_named
from antlab.evolution.population import Population
from antlab.evolution.run import Evolution, draw_seed
from antlab.evolution.snapshot import Change, History, Result, Snapshot

__all__ = [
    "MEASURES",
    "Change",
    "Evolution",
    "History",
    "Population",
    "Result",
    "Snapshot",
    "draw_seed",
    "measure_named",
]

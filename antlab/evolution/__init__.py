"""Runs, and what can be learnt from them."""

from antlab.error import DifferentRunError
from antlab.evolution.measures import MEASURES, measure_named
from antlab.evolution.population import Population
from antlab.evolution.run import Evolution, draw_seed
from antlab.evolution.schedule import INJECT, Change
from antlab.evolution.snapshot import History, Result, Snapshot

__all__ = [
    "INJECT",
    "MEASURES",
    "Change",
    "DifferentRunError",
    "Evolution",
    "History",
    "Population",
    "Result",
    "Snapshot",
    "draw_seed",
    "measure_named",
]

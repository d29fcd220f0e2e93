"""Runs, and what can be learnt from them."""

from antlab.evolution.measures import MEASURES, measure_named
from antlab.evolution.population import Population
from antlab.evolution.run import Evolution, draw_seed
from antlab.evolution.snapshot import Change, History, Result, Snapshot
from antlab.evolution.walks import Score, Trace, score, score_all, trace

__all__ = [
    "MEASURES",
    "Change",
    "Evolution",
    "History",
    "Population",
    "Result",
    "Score",
    "Snapshot",
    "Trace",
    "draw_seed",
    "measure_named",
    "score",
    "score_all",
    "trace",
]

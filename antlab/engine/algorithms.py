"""The class behind each algorithm's name."""

from collections.abc import Callable

from antlab.engine.gp import GeneticProgramming
from antlab.engine.search import Search
from antlab.settings import Settings

SEARCHES: dict[str, Callable[[Settings, bool], Search]] = {"gp": GeneticProgramming}

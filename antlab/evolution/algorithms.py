"""The class behind each algorithm's name."""

from collections.abc import Callable

from antlab.evolution.gp_search import GeneticProgramming
from antlab.gp.search import Search
from antlab.problems.ant.archive_search import ArchiveSearch
from antlab.problems.ant.random_search import RandomSearch
from antlab.settings import Settings

SEARCHES: dict[str, Callable[[Settings, bool, int], Search]] = {
    "gp": GeneticProgramming,
    "archive": ArchiveSearch,
    "random": RandomSearch,
}

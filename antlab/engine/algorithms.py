"""The class behind each algorithm's name."""

from collections.abc import Callable

from antlab.engine.archive_search import ArchiveSearch
from antlab.engine.gp import GeneticProgramming
from antlab.engine.random_search import RandomSearch
from antlab.engine.search import Search
from antlab.settings import Settings

SEARCHES: dict[str, Callable[[Settings, bool], Search]] = {
    "gp": GeneticProgramming,
    "archive": ArchiveSearch,
    "random": RandomSearch,
}

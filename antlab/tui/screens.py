"""The lab's screens, in the order of the bar that moves between them."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from antlab.tui.lab.session import Session
    from antlab.tui.lab.view import RunView


class Place(NamedTuple):
    """`screen` is "module:Class" within `antlab.tui`, and is imported on the first visit."""

    keys: str
    title: str
    about: str
    screen: str

    def make(self, session: "Session") -> "RunView":
        module, name = self.screen.split(":")
        screen: RunView = getattr(import_module(f"antlab.tui.{module}"), name)(session)
        return screen


# fmt: off
SCREENS = {
    "run": Place("1", "Run", "watch and tune it", "lab.main_screen:LabScreen"),
    "population": Place("2,p", "Population", "all of it", "lab.population_screen:PopulationScreen"),
    "ancestry": Place("3", "Ancestry", "where it came from", "breeding.ancestry:AncestryScreen"),

    "bench": Place("4", "Bench", "cross and mutate by hand", "breeding.bench:BenchScreen"),

    "odds": Place("5,o", "Odds", "try these settings often", "lab.odds_screen:OddsScreen"),
    "race": Place("6", "Race", "settings side by side", "race.screen:RaceScreen"),

    "write": Place("7", "Write", "a program of your own", "write.screen:WriteScreen"),

    "studies": Place("8", "Studies", "sweeps and reports", "studies.screen:StudiesScreen"),

    "learn": Place("9", "Learn", "five short lessons", "learn.screen:LessonsScreen"),
}
# fmt: on

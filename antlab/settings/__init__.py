"""What a run is made of, declared once. Options, scenario keys and dialogs derive from it."""

from antlab.settings.choices import ALGORITHMS, MUTATION_KINDS, SELECTIONS, SERIES
from antlab.settings.declaration import SETTINGS, Setting, Settings, setting_named
from antlab.settings.kinds import percent

__all__ = [
    "ALGORITHMS",
    "MUTATION_KINDS",
    "SELECTIONS",
    "SERIES",
    "SETTINGS",
    "Setting",
    "Settings",
    "percent",
    "setting_named",
]

"""One key map for all the screens."""

import pkgutil
from collections import defaultdict
from importlib import import_module

from textual.binding import Binding

import antlab.tui

# Other names for the same thing, and a question's own y and n.
SYNONYMS = {"cross": "nudge", "mutate": "nudge"}
EXEMPT = ("Confirm",)


def test_a_letter_or_digit_means_one_thing_everywhere():
    meanings = defaultdict(set)
    for found in pkgutil.walk_packages(antlab.tui.__path__, "antlab.tui."):
        for name, owner in vars(import_module(found.name)).items():
            is_ours = isinstance(owner, type) and owner.__module__ == found.name
            if is_ours and name not in EXEMPT:
                for binding in Binding.make_bindings(vars(owner).get("BINDINGS", ())):
                    action = binding.action.split("(")[0].split(".")[-1]
                    meanings[binding.key].add(SYNONYMS.get(action, action))
    assert meanings["s"] == {"save"}
    assert {key: names for key, names in meanings.items() if len(key) == 1 < len(names)} == {}

"""Whether a saved individual truly came from its run, and that run from a given scenario."""

from threading import Event

from antlab import limits
from antlab.error import InputError, located, quoted
from antlab.evolution import INJECT
from antlab.saved import DifferentRunError, SavedAnt
from antlab.scenario import Scenario
from antlab.settings import SETTINGS, Settings
from antlab.user_code import UntrustedCodeError, UserCode

# Anyone can write any budget into a file. A scenario is the marker's own, so it lifts these.
MOST_INDIVIDUALS = 20_000_000
MOST_EVALUATION_WORK = 20_000_000_000  # individuals × the ant's steps, or × a table's rows
MOST_TREE_WORK = 100_000_000_000  # individuals × greatest size

# What a setting comes to. Spelt otherwise, as unset and as the default, it may be the same.
_EFFECTS = {
    **dict.fromkeys(("trail", "steps", "food_ahead"), "trails"),
    **dict.fromkeys(("functions", "progn4"), "function_set"),
    "evaluations": "budget",
    "start_from": "first_programs",
    "children": "births",
    "initial_depth": "initial_depths",
    "max_depth": "depth_limit",
    "max_size": "size_limit",
}


def check_scenario(scenario: Scenario) -> None:
    for axes in (scenario.values, *scenario.variants.values()):
        for code in (v for axis in axes.values() for v in axis if isinstance(v, UserCode)):
            raise InputError(f"{scenario.name}: it names code, {code}, and verify runs none.")
    allowed_settings(scenario, Settings())


def allowed_settings(scenario: Scenario, like: Settings) -> list[Settings]:
    """For each variant, its settings. Of a list of values, the one in `like` if that is listed."""
    allowed = []
    for variant in scenario.variants.values() or [{}]:
        values = {
            name: own if (own := getattr(like, name)) in axis else axis[0]
            for name, axis in (scenario.values | variant).items()
        }
        with located(scenario.name):
            allowed.append(Settings.of(values))
    return allowed


def verify(saved: SavedAnt, scenario: Scenario | None = None, stop: Event | None = None) -> None:
    """Make the run again. An InputError gives the first reason to doubt the file."""
    try:
        settings, changes = saved.recipe()
    except UntrustedCodeError as error:
        raise InputError(f"it names code, {error.code}, and verify runs none.") from None
    if settings.seed is None:
        raise InputError("it has no seed.")
    for change in changes:
        if scenario or change.setting == INJECT:
            raise InputError(
                f"its run was changed in generation {change.generation:,}: {change.text}."
            )
    if scenario:
        _check_follows(settings, scenario)
    elif settings.first_programs:
        raise InputError("its run started from given programs.")
    else:
        _check_budget(settings, saved.generation)
    try:
        snapshot = saved.reopen(stop=stop).snapshot()
    except DifferentRunError:
        if saved.engine != settings.engine:
            raise
        raise InputError("its settings and seed do not lead to this program.") from None
    if saved.error != snapshot.error:
        claim = f"{settings.task.words.error} {saved.error:,}"
        raise InputError(f"it claims {claim}, and its run gives {snapshot.error:,}.")
    if settings.is_ant and saved.eaten != (eaten := settings.task.most_error - snapshot.error):
        raise InputError(f"it claims {saved.eaten} eaten, and its run gives {eaten:,}.")


def _check_follows(settings: Settings, scenario: Scenario) -> None:
    allowed = min(
        allowed_settings(scenario, settings), key=lambda a: len(_differences(settings, a))
    )
    if names := _differences(settings, allowed):
        setting = SETTINGS[names[0]]
        own, asked = (
            quoted(setting.show(getattr(each, setting.name)) or "unset").strip("'")
            for each in (settings, allowed)
        )
        if own == asked:
            raise InputError(f"its {setting.key} is called {own}, but is not the scenario's.")
        raise InputError(f"its {setting.key} is {own}, and the scenario's is {asked}.")
    # The runs of a scenario count on from its seed.
    first = None if scenario.is_sweep else allowed.seed
    if first is not None and settings.seed not in range(first, first + (scenario.runs or 1)):
        raise InputError(f"its seed is {settings.seed}, and the scenario's is {first}.")


def _differences(settings: Settings, allowed: Settings) -> list[str]:
    def differs(name: str) -> bool:
        return bool(getattr(settings, name) != getattr(allowed, name))

    compared = (name for name in SETTINGS if name not in ("seed", "test_trail", "params"))
    used = (name for name in compared if not (settings.unused(name) or allowed.unused(name)))
    return [name for name in used if differs(name) and differs(_EFFECTS.get(name, name))]


def _check_budget(settings: Settings, generation: int) -> None:
    individuals = settings.individuals_by(generation)
    work = sum(trail.steps for trail in settings.trails) or settings.case_count
    try:
        limits.check("the number of its individuals", individuals, MOST_INDIVIDUALS)
        unit = "steps" if settings.is_ant else "rows"
        limits.check(f"its individuals × {unit}", individuals * work, MOST_EVALUATION_WORK)
        limits.check(
            "its individuals × max-size", individuals * settings.size_limit, MOST_TREE_WORK
        )
    except InputError as error:
        raise InputError(f"{error} With --scenario there is none.") from None

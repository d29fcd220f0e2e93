"""Options that derive from the declared settings."""

import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from antlab import limits
from antlab.cli.output import note, note_resemblances, results_kept_apart
from antlab.scenario import Scenario, load_scenario, plays_part
from antlab.settings import SETTINGS, Settings
from antlab.settings.kinds import Switch, Trails
from antlab.user_code import UserCode

Command = TypeVar("Command", bound=Callable[..., Any])


def _for_programs(context: click.Context, _: click.Parameter, given: bool) -> bool:
    if given and not sys.stdout.isatty():
        context.with_resource(results_kept_apart())
    return given


def format_option(name: str, help: str) -> Callable[[Command], Command]:
    """Output that another program reads. The command writes it to `results_stream`."""
    return click.option(f"--{name}", f"as_{name}", is_flag=True, callback=_for_programs, help=help)


json_option = format_option("json", "Print one JSON object a line.")
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, limits.WORKERS),
    metavar="N",
    help="Threads to use. Unset: one a core.",
)


def setting_options(names: Iterable[str] = SETTINGS) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for setting in reversed([SETTINGS[name] for name in names]):
            flag, kind, text = f"--{setting.key}", setting.kind, setting.help
            if shown := setting.default and setting.show(setting.read(setting.default)):
                text += f" Default: {shown}."
            if isinstance(kind, Switch):
                option = click.option(f"{flag}/--no-{setting.key}", default=None, help=text)
            else:
                several = isinstance(kind, Trails)
                option = click.option(flag, metavar=kind.placeholder, multiple=several, help=text)
            command = option(command)
        return command

    return decorate


def given_settings(options: dict[str, Any]) -> dict[str, Any]:
    """The settings that the user typed, each read and checked."""
    typed = {name: value for name, value in options.items() if value not in (None, ())}
    return {name: SETTINGS[name].read(value) for name, value in typed.items()}


def named_code(given: dict[str, Any]) -> list[UserCode]:
    return [value for value in given.values() if isinstance(value, UserCode)]


def chosen_scenario(name: str | None) -> Scenario:
    return Scenario("the default scenario") if name is None else load_scenario(name)


def chosen_settings(scenario: Scenario, options: dict[str, Any]) -> Settings:
    given = given_settings(options)
    settings = scenario.settings(**given)
    for name in given:
        if not plays_part(name, settings.algorithm, settings.selection):
            reason = settings.selection if settings.applies(name) else settings.algorithm
            note(f"--{SETTINGS[name].key} has no effect with {reason}.")
    note_resemblances([*settings.trails, *settings.test_trails])
    return settings

"""antlab [SCENARIO] and antlab replay"""

from typing import Any

import click

from antlab.cli.evaluate import program_arguments
from antlab.cli.options import setting_options


@click.command("lab")
@click.argument("source", metavar="[SCENARIO]", required=False)
@setting_options()
def lab_command(source: str | None, **options: Any) -> None:
    """Watch and tune a run. This is what `antlab` alone does."""
    raise NotImplementedError


@click.command("replay")
@program_arguments
def replay_command(source: str, trail: str | None, steps: str | None) -> None:
    """Watch an ant walk, step by step."""
    raise NotImplementedError

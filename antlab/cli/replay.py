"""antlab replay"""

from pathlib import Path

import click

from antlab.cli.evaluate import program_arguments, programs_and_trails
from antlab.cli.output import note, note_compilation
from antlab.files import check_writable, named_file, write_file
from antlab.problems.ant.trail import Trail
from antlab.program import Program


@click.command("replay")
@program_arguments
@click.option("--gif", metavar="FILE", help="Write an animation of the walk, and show nothing.")
@click.option("--svg", metavar="FILE", help="Write a drawing of the tree, and show nothing.")
def replay_command(
    source: str, trail: tuple[str, ...], steps: str | None, gif: str | None, svg: str | None
) -> None:
    """Watch an ant walk, step through it and edit it.

    PROGRAM is program text, a saved individual, a file of programs or an ECJ .stat file.
    """
    paths = [None if name is None else named_file(name) for name in (gif, svg)]
    _check_outputs([path for path in paths if path], [source, *trail])
    (programs, _), trails = programs_and_trails(source, trail, steps)
    if any(paths):
        _export(programs, trails, *paths)
        return

    from antlab.tui.replay import ReplayApp
    from antlab.tui.terminal import require_terminal, run_app

    require_terminal()
    note_compilation()
    run_app(ReplayApp(programs, trails))


def _check_outputs(paths: list[Path], inputs: list[str]) -> None:
    taken = [named_file(name) for name in inputs]
    for path in paths:
        check_writable(path, taken)
        taken.append(path)


def _export(
    programs: list[Program], trails: list[Trail], gif: Path | None, svg: Path | None
) -> None:
    if len(programs) > 1:
        note(f"drawing the first of {len(programs):,} programs.")
    if gif:
        from antlab.problems.ant.figures.animation import walk_gif
        from antlab.problems.ant.traces import trace

        if len(trails) > 1:
            note(f"drawing the first of {len(trails):,} trails. --trail chooses another.")
        note_compilation()
        write_file(gif, walk_gif(trace(programs[0], trails[0])))
        note(f"saved {gif}")
    if svg:
        from antlab.pictures.tree import tree_svg

        write_file(svg, tree_svg(programs[0]))
        note(f"saved {svg}")

"""What the lab says about a run."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from antlab.errors import printable
from antlab.problems.ant.trail import Trail
from antlab.settings import SETTINGS, Settings
from antlab.tui.lab.session import Session
from antlab.tui.widgets.drawing import Row, fitted

if TYPE_CHECKING:
    from antlab.evolution import Snapshot
    from antlab.problems.ant.traces import Score


def state(session: Session) -> Row:
    run = session.run
    if session.waiting_for or not run:
        return [(session.waiting_for, "mark")]
    snapshot = run.snapshot
    if run.ended and snapshot.solved:
        return [(f"✓ Solved in generation {snapshot.found_in:,}", "first")]
    if run.ended:
        unit = "generation" + "s" * (snapshot.generation > 1)
        return [(f"■ {snapshot.remaining:,} left after {snapshot.generation:,} {unit}", "mark")]
    if session.playback.playing:
        solved = f" · solved in generation {snapshot.found_in:,}" * snapshot.solved
        return [("▶ Running", "first"), (solved, "muted")]
    if abs(run.generation - snapshot.generation) > 1:
        return [(f"Winding to generation {run.generation:,}…", "mark")]
    if run.rewound:
        return [("◀ Rewound", "mark"), (" · a change here forks the run", "muted")]
    return [("‖ Paused", "mark"), (" · space goes on, . steps", "muted")]


def all_trails(settings: Settings) -> list[tuple[Trail, str]]:
    """Each trail, with the words that follow its name where there are several."""
    several = len(settings.trails) + len(settings.test_trails) > 1
    training = [(trail, " · trained on" * several) for trail in settings.trails]
    return training + [(trail, " · test") for trail in settings.test_trails]


def score_line(trail: Trail, role: str, score: "Score") -> str:
    name = fitted(printable(trail.name), 16)
    return f"{name} {score.remaining:>4,} of {len(trail.food):,} left{role}"


def score_summary(settings: Settings, scores: Sequence["Score"]) -> Row:
    """The best ant's food remaining on the training trails and on the test trails."""
    count, row = len(settings.trails), Row()
    for label, part in (("Left: trained ", scores[:count]), ("  test ", scores[count:])):
        left = [score.remaining for score in part]
        figures = "+".join(map(str, left)) if len(left) <= 3 else f"{sum(left):,} in {len(left)}"
        row += [(label, "muted"), (figures, "strong")] if part else []
    return row


def details(snapshot: "Snapshot", scores: Sequence["Score"], height: int) -> list[Row]:
    """The best ant's scores, the run's settings, and as many of its latest changes as fit."""
    settings = snapshot.settings
    lines = [
        score_line(*pair, score) for pair, score in zip(all_trails(settings), scores, strict=False)
    ]
    found = f"from generation {snapshot.found_in:,}, after {snapshot.cost:,} individuals"
    rows = _section("Best ant", [found, *lines[: max(1, height - 5)]])
    rows += _section("Settings", list(_summary(settings)))
    changes = [
        printable(f"{SETTINGS[name].key} {SETTINGS[name].show(value)} from generation {when:,}")
        for when, name, value in snapshot.changes[-max(1, height - len(rows)) :]
    ]
    heading = "Changes" if len(changes) == len(snapshot.changes) else "Latest"
    return rows + _section(heading, changes or ["none yet"])


def _summary(settings: Settings) -> Iterator[str]:
    yield f"{settings.algorithm}, {settings.population:,} × {settings.last_generation:,}"
    if settings.applies("initial_depth"):
        low, high = settings.initial_depths
        yield f"depth {low} to {high} at first, at most {settings.depth_limit}"


def _section(heading: str, lines: list[str]) -> list[Row]:
    headings = [heading, *[""] * len(lines)]
    return [
        [(f"{h:<10}", "muted"), (line, "plain")] for h, line in zip(headings, lines, strict=False)
    ]

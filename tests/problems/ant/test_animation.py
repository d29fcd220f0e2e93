import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from antlab import Trail
from antlab.problems.ant.figures.animation import MOST_FRAMES, walk_gif
from antlab.problems.ant.figures.ground import Mark
from antlab.problems.ant.figures.sprites import COLOURS, INK
from antlab.problems.ant.traces import trace
from tests.conftest import KOZA, refusal

# Four cells of 32 pixels, centred in a square of 448 that lies 16 from the left and 50 down.
ROW = Trail(4, 1, ((1, 0), (3, 0)), steps=2)


def opened(*walk):
    return Image.open(io.BytesIO(walk_gif(trace(*walk))))


def colour_in_cell(gif, frame, x):
    gif.seek(frame)
    return gif.convert("RGB").getpixel((16 + 160 + 32 * x + 12, 50 + 10))


def test_frames_show_the_ant_and_what_it_has_eaten():
    gif = opened("move", ROW)
    food, eaten, missed = (COLOURS[mark] for mark in (Mark.FOOD, Mark.EATEN, Mark.MISSED))
    expected = {(0, 0): INK, (0, 1): food, (1, 1): INK, (2, 1): eaten, (2, 2): INK, (2, 3): missed}
    assert gif.n_frames == 3
    for (frame, x), colour in expected.items():
        assert colour_in_cell(gif, frame, x) == ImageColor.getrgb(colour)


def test_the_lit_node_moves_down_the_program():
    gif, lit_rows = opened("(progn3 left right move)", "santa-fe", 3), []
    for frame in range(4):
        gif.seek(frame)
        listing = np.array(gif.convert("RGB"))[50:, 480:]
        lit = (listing == ImageColor.getrgb(COLOURS[Mark.FOOD])).all(axis=2).any(axis=1)
        lit_rows.append({int(y) // 18 for y in np.flatnonzero(lit)})
    assert lit_rows == [{1}, {2}, {3}, set()]


@pytest.mark.parametrize(
    ("program", "trail"),
    [
        (KOZA, Trail(1000, 1000, tuple((x, x) for x in range(1, 1000)), steps=1_000_000)),
        ("(progn2 move " * 2_000 + "left" + ")" * 2_000, Trail(150, 3, ((1, 1),), steps=5_000)),
    ],
    ids=["long walk", "deep program"],
)
def test_size_is_bounded(program, trail):
    content = walk_gif(trace(program, trail))
    assert 500 < Image.open(io.BytesIO(content)).n_frames <= MOST_FRAMES
    assert len(content) < 5_000_000


@pytest.mark.parametrize("trail", [Trail(1, 1, ()), Trail(2000, 1, ((5, 0),), name="\x1b[2J\n")])
def test_an_ant_that_never_moves_gets_one_frame(trail):
    assert opened("(neut-progn 0 move move)", trail).n_frames == 1


def test_the_command_needs_no_terminal(cli, tmp_path):
    done = cli("replay", KOZA, "--gif", "a[0].gif", "--svg", "tree.svg")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert Image.open(tmp_path / "a[0].gif").n_frames == 1 + 545
    assert ElementTree.parse(tmp_path / "tree.svg").getroot().tag.endswith("svg")


def test_the_command_refuses_before_it_draws(cli, tmp_path):
    (tmp_path / "ant.txt").write_text("move")
    assert "cannot be written" in refusal(cli("replay", "move", "--gif", "no/such.gif"))
    assert "already uses" in refusal(cli("replay", "ant.txt", "--svg", "./ant.txt"))
    assert "needs a terminal" in refusal(cli("replay", "ant.txt"))
    assert (tmp_path / "ant.txt").read_text() == "move"

import contextlib
import dataclasses
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antlab import InputError, Trail, generate_trail, load_trail
from antlab.problems.ant.trail import BUILT_IN, format_trail, load_trails, parse_trail, resemblance
from tests.naive import Ant
from tests.strategies import trails

ROWS = ["S##.", "..#.", "#.#.", "...."]
SMALL = Trail(4, 4, ((1, 0), (2, 0), (2, 1), (0, 2), (2, 2)))
BITS = np.array([[int(cell == "#") for cell in row] for row in ROWS])
FRAME = pd.DataFrame(BITS)
FOLLOWER = (
    "(if-food-ahead move (progn2 right (if-food-ahead move "
    "(progn3 left left (if-food-ahead move (progn2 right move))))))"
)


def joined(separator, rows=ROWS, end="\n"):
    return "".join(separator.join(row) + end for row in rows)


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_trails_are_the_classic_ones(shared, name):
    classic = json.loads((shared / "trails/classic.json").read_text())[name]
    food = tuple(map(tuple, classic["food"]))
    assert load_trail(name) == Trail(
        classic["width"], classic["height"], food, steps=classic["steps"]
    )


def test_built_in_trails_have_their_published_sizes():
    facts = [(t.width, len(t.food), t.steps) for t in map(load_trail, BUILT_IN)]
    assert facts == [(32, 89, 600), (100, 157, 3000), (32, 89, 200)]
    assert load_trail("Santa_Fe") == load_trail("santa fe") == load_trail("santa-fe")


@pytest.mark.parametrize(
    ("file", "classic"),
    [
        ("ecj-santafe.trl", "santa-fe"),
        ("lilgp-santafe.trl", "santa-fe"),
        ("header-32x32.txt", "santa-fe"),
        ("spaced-digits.txt", "santa-fe"),
        ("packed-digits-muir.txt", "john-muir"),
    ],
)
def test_true_copies_in_the_wild_read_as_the_classic(shared, file, classic):
    trail = load_trail(shared / "trails/wild" / file)
    assert trail == load_trail(classic).with_steps(600)
    assert resemblance(trail) is None


@pytest.mark.parametrize(
    ("file", "side", "pellets", "note"),
    [
        ("deap-santafe.txt", 32, 89, "differs from santa-fe in 10 pellets."),
        ("spaced-symbols.txt", 32, 89, "differs from santa-fe in 6 pellets."),
        ("food-on-start.txt", 32, 90, "differs from santa-fe"),
        ("ragged-no-header.txt", 32, 88, "differs from santa-fe"),
        ("ecj-losaltos.trl", 100, 156, "differs from los-altos"),
    ],
)
def test_near_copies_in_the_wild_run_as_given_with_a_note(shared, file, side, pellets, note):
    trail = load_trail(shared / "trails/wild" / file)
    assert (trail.width, trail.height, len(trail.food), trail.start) == (
        side,
        side,
        pellets,
        (0, 0),
    )
    assert note in resemblance(trail)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("short-first-row.txt", "row 1 has 31 cells and the rest 32"),
        ("coordinates.txt", "list of coordinates, which gives no grid size"),
    ],
)
def test_ambiguous_files_in_the_wild_get_their_message(shared, file, message):
    with pytest.raises(InputError, match=message):
        load_trail(shared / "trails/wild" / file)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text + "\n\n \n",
        lambda text: "# The Santa Fe trail\n" + text,
        lambda text: "My trail, 2nd try\n\n" + text,
    ],
)
def test_wild_files_survive_being_saved_again(shared, tmp_path, resave):
    for file in (shared / "trails/wild").glob("*.t*"):
        if file.stem not in ("short-first-row", "coordinates"):
            (tmp_path / "again").write_bytes(resave(file.read_text()).encode())
            assert load_trail(tmp_path / "again") == load_trail(file), file.name


@pytest.mark.parametrize(
    "text",
    [
        *(joined(separator) for separator in ("", " ", ",", ", ", ";", "\t", "  ")),
        joined("", end="\r\n"),
        joined("", end="\r"),
        joined("", end=" \t\n"),
        joined("", end="\n\n"),
        joined("", end=",,,\n"),
        joined(",", end=",\n"),
        joined(",").replace(".", ""),
        joined("\t").replace(".", ""),
        joined(";").replace("#", '"#"'),
        "Title,,,\n,,,\n" + joined(","),
        "sep=;\n" + joined(";"),
        "\ufeff" + joined(""),
        "\n\n" + joined("") + "\n\n",
        "# a comment\n; another\n// and a third\n" + joined(""),
        "# Start is at the top left\nHeading for the corner\n" + joined(""),
        "#\n# Mine\n#\n" + joined(""),
        "####\n# Mine\n####\n" + joined(""),
        "# ------\n# Mine\n# ------\n" + joined(""),
        "Mine\n----\n" + joined(""),
        "Mine\n====\n" + joined(","),
        "Mine\n----\n ##\n  #\n# #.\n.\n",
        "# Mine\n#\n4 4\n ##\n  #\n# #\n",
        "# Created 2020-01-01 10:00:00\n" + joined(""),
        "STEPS = 600\nHeading: East\n" + joined(""),
        "4 4\n ##\n  #\n# #\n",
        "4x4\n\n" + joined(""),
        "4,4,,\n" + joined(","),
        "A**\n  *\n* *_\n_\n",
        joined("", [f"    {row}" for row in ROWS]),
        joined("", [f"\t{row}" for row in ROWS]),
        joined("").replace("#", "X").replace("S", "s"),
        joined(" ").replace("#", "1").replace(".", "0").replace("S", "0"),
        joined(" ", [["1.0" if cell == "#" else "0.0" for cell in row] for row in ROWS]),
        "# steps: 600\n# 4 4\n" + joined(""),
        "### Mine ###\nTrail #1, 600 steps\n" + joined(""),
        '" ## ",\n"  # ",\n"# # ",\n"    "',
        json.dumps(ROWS, indent=2),
        json.dumps(BITS.tolist(), indent=2),
        str(BITS.astype(float)),
        str(BITS.astype(bool).tolist()),
        FRAME.to_csv(),
        FRAME.to_csv(index=False, header=False, lineterminator=";\n"),
        FRAME.to_csv(index=False),
        FRAME.to_csv(header=False),
        FRAME.to_string(),
        FRAME.astype(bool).to_csv(sep="\t"),
        FRAME.astype(float).to_csv(sep=";", decimal=","),
        FRAME.set_axis(range(1, 5)).add_prefix("V").to_csv(quoting=2),
        joined(",", [[f"{cell == '#':.18e}" for cell in row] for row in ROWS]),
    ],
)
def test_one_trail_saved_in_many_ways(tmp_path, text):
    for data in text.encode(), text.removeprefix("\ufeff").encode("utf-16"):
        (tmp_path / "trail.txt").write_bytes(data)
        assert load_trail(tmp_path / "trail.txt") == SMALL


def test_a_small_frames_labels_are_known_by_their_blank_corner():
    assert parse_trail(FRAME.iloc[:2, :2].to_csv()) == Trail(2, 2, ((1, 0),))
    assert parse_trail(",1,\n1,,1") == Trail(3, 2, ((1, 0), (0, 1), (2, 1)))


def test_under_a_size_ecjs_spaces_are_cells():
    assert parse_trail("5 2\n# .\n. #").food == ((0, 0), (2, 1))
    assert parse_trail("5 2\n1 0 0\n0 1 0").food == ((0, 0), (1, 1))


def test_a_trail_takes_only_whole_numbers():
    trail = Trail(np.float64(4), 4.0, np.array(SMALL.food, float), start=[0.0, 0], steps=6e2)
    assert format_trail(trail) == format_trail(SMALL)
    for wrong in {"width": 4.5}, {"food": [(1.5, 0)]}, {"start": (0, "0")}, {"steps": np.inf}:
        with pytest.raises(InputError, match="must be a whole number"):
            dataclasses.replace(SMALL, **wrong)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no grid"),
        ("only words here", "no grid"),
        ("S#.\n..\n...", "line 2: row 2 has 2 cells and the rest 3"),
        ("S#.o.\n.....", "line 1, column 4: 'o' is not a cell"),
        ("S#..\n....\nthe end", "line 3, column 1"),
        ("S#.\n..S", "line 2: a second start"),
        ("2 2\n...\n..", "line 2: this row lies outside the size 2×2"),
        ("2 2\n..\n..\n.#", "line 4: this row lies outside"),
        ("stpes: 400\nS#", "line 1: unknown property 'stpes'. Did you mean steps?"),
        ("steps: many\nS#", "line 1: cannot read 'many'"),
        ("steps: 0\nS#", "at least 1 step"),
        ("heading: nrth\nS#", "Did you mean north?"),
        ("\n ##\n  #", "line 1: this blank line may or may not be an empty row"),
        ("Mine,,\n,,\n,x,x\n,,x", "line 2: this blank line may or may not be an empty row"),
        ("# Mine\n#\n ##\n  #", "line 2: this # may be a comment or a row"),
        ("4 4\n# Mine\n#\n.##\n..#", "line 3: this # may be a comment or a row"),
        ("moves = 400\nS#", "unknown property 'moves'. Did you mean steps?"),
        ("Max steps: 400\nS#", "Did you mean steps?"),
        ("direction: south\nS#", "Did you mean heading?"),
        ("#,##,.\n.,.,.", "line 1: '##' is more than one cell"),
        ("1,0\n2,0\n3,0\n3,1", "list of coordinates"),
        ("[[1, 0], [2, 0], [2, 1]]", "list of coordinates"),
        ("Sooo\n..#.", "line 1: 'Sooo' may be a title or a row"),
        ("ant,1\n0,1", "line 1: 'ant,1' may be a title or a row"),
        ("ant ##\n     #", "line 1, column 2"),
        ("oooo\n..#.", "line 1, column 1"),
        ("# Mine, 400 steps\nS#.", "line 1: this seems to give the steps"),
        ("# steps: 12, heading: south\nS#.", "line 1: this seems to give the steps"),
        ("Mine (facing north)\nS#.", "line 1: this seems to give the heading"),
        ("# stpes: 12\nS#.", "Did you mean steps?"),
        ("energy = 12\nS#.", "unknown property 'energy'"),
        ("9999999 9999999\n#", "the limit is 2,000"),
        ("steps: 99999999999\nS#", "the limit is 10,000,000"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_trail(text)


@pytest.mark.parametrize(
    ("rows", "food"),
    [
        ("###\n..#", ((0, 0), (1, 0), (2, 0), (2, 1))),
        ("---\n-#-", ((1, 1),)),
        ("-#-\n...", ((1, 0),)),
        ("___\n.#.", ((1, 1),)),
    ],
)
def test_what_looks_like_an_underline_but_holds_cells_is_still_a_row(rows, food):
    assert parse_trail(f"# Mine\n{rows}") == Trail(3, 2, food)


def test_a_classic_trail_under_a_stray_row_gets_a_note():
    rows = format_trail(load_trail("santa-fe")).replace("S#", "." * 32 + "\n.#")
    assert resemblance(parse_trail(rows)) == "trail is santa-fe with every pellet moved by (0, 1)."


@given(trails())
def test_a_written_trail_reads_back(trail):
    assert parse_trail(format_trail(trail)) == trail


@given(st.text("#.S10x \t,;\n\n2", max_size=60) | st.text(max_size=60))
def test_any_text_gives_a_trail_or_a_clear_error(text):
    with contextlib.suppress(InputError):
        trail = parse_trail(text)
        assert parse_trail(format_trail(trail)) == trail


@given(st.integers(0, 10**6), st.integers(1, 400), st.floats(0, 1), st.integers(0, 6))
def test_a_generated_trail_can_be_followed_within_its_budget(seed, length, turns, gaps):
    trail = generate_trail(seed, length=length, turns=turns, gaps=gaps)
    ant = Ant(FOLLOWER, trail)
    assert not ant.food
    assert ant.actions.count("move") == length
    moves = [step for step, action in enumerate(ant.actions, 1) if action == "move"]
    cells = "".join("#" if step in ant.meals.values() else "." for step in moves)
    assert "." * (gaps + 1) not in cells


def test_a_trails_seed_may_come_from_numpy_but_not_be_negative():
    assert generate_trail(np.int64(7)) == generate_trail(7)
    with pytest.raises(InputError, match="seed ≥ 0"):
        generate_trail(-7)  # Python's generator would give the trail of seed 7


def test_a_recipe_names_a_generated_trail():
    trail = load_trail("generated:7, length=60, size=20")
    assert trail == generate_trail(7, length=60, size=20) != generate_trail(8, length=60, size=20)
    with pytest.raises(InputError, match="Did you mean length"):
        load_trail("generated:7,lenght=60")
    with pytest.raises(InputError, match="does not fit"):
        load_trail("generated:7,size=9")


def test_a_recipe_names_many_trails():
    names = [f"generated:{seed},length=20" for seed in (3, 4, 5)]
    for seeds in "3-5", "3..5":
        trails = load_trails(f"generated:{seeds}, length=20")
        assert [(t, t.name) for t in trails] == [(load_trail(name), name) for name in names]
    with pytest.raises(InputError, match="trails is 1,001, and the limit is 1,000"):
        load_trails("generated:0-1000")
    with pytest.raises(InputError, match="run backwards"):
        load_trails("generated:5-3")
    with pytest.raises(InputError, match="takes one trail"):
        load_trail("generated:3-5")

import dataclasses
import re
from base64 import b64decode
from xml.etree import ElementTree

import antlab
from antlab.gp.primitives import Primitives
from antlab.program import parse

MARKUP = "<script>$x^$</script>"


def page(thing):
    """Parsed as XML, so that a stray tag fails."""
    html = thing._repr_html_().replace("<br>", "<br/>")
    assert "<script" not in html
    assert len(repr(thing)) < 100
    return ElementTree.fromstring(re.sub(r"(<img [^>]*)>", r"\1/>", html))


def dots(thing):
    return [path.get("d").count("h") for path in page(thing).iterfind(".//{*}path")][:-1]


def test_a_program_shows_as_its_tree():
    shown = page(parse(f"(f {MARKUP} y)", Primitives.of({"f": 2, MARKUP: 0, "y": 0})))
    tree = ElementTree.fromstring(b64decode(shown.find("img").get("src").partition(",")[2]))
    assert {"f", MARKUP, "y"} < {part.get("id") for part in tree.iter()}
    assert shown.find(".//code").text == f"(f {MARKUP} y)"


def test_a_huge_program_shows_as_the_start_of_its_text():
    assert len(antlab.parse("(progn2 move " * 3000 + "move" + ")" * 3000)._repr_html_()) < 4000


def test_a_trail_and_a_walk_show_as_the_grid():
    trail = dataclasses.replace(antlab.load_trail("santa-fe"), name=MARKUP)
    assert dots(trail) == [89]
    assert dots(antlab.trace("move", trail)) == [32, 89, 3]  # walked, food, eaten


def test_a_result_shows_as_its_summary():
    result = antlab.run(problem="parity-4", generations=2, seed=5)
    text = " ".join(page(result).itertext())
    assert all(part in text for part in ("parity-4", f"{result.error} wrong", "seed 5"))

"""The examples in the manual do what it says."""

import re
import shlex
import sys

import pytest

from antlab import Trail
from antlab.problems.ant.trail import parse_trail
from antlab.scenario import parse_scenario
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


@pytest.mark.parametrize("page", ["extending.md", "commands.md"])
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    namespace = {}
    assert examples(page)
    for language, code in examples(page):
        if file := re.match(r"# (\w+\.py)\n", code):
            (tmp_path / file[1]).write_text(code)
        elif language == "python":
            exec(code, namespace)
        else:
            for line in code.splitlines():
                process = cli(*shlex.split(line)[1:])
                assert process.returncode == 0, process.stderr


def test_the_example_files_read(tmp_path):
    files = dict(examples("formats.md"))
    food = (1, 0), (2, 0), (4, 0), (4, 1), (4, 2), (5, 2), (7, 2)
    assert parse_trail(files["text"]) == Trail(8, 3, food, steps=40)
    (tmp_path / "trails").mkdir()
    (tmp_path / "trails/mine.txt").write_text(files["text"])
    assert parse_scenario(files["toml"], folder=tmp_path).settings().case_count == 89 + 7


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]

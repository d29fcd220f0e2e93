import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from PIL import Image
from rich.console import Console

from antlab.errors import InputError
from antlab.experiments.results import read_results
from antlab.report import read_report, write_report
from antlab.report.summary import summaries
from tests.conftest import ROOT
from tests.experiments.conftest import query, read_csv, swept

# Never make this file again: every later version must open it as it is.
FORMAT_1 = ROOT / "tests" / "fixtures" / "results-v1.db"
TINY = "runs = 2\npopulation = 10\ngenerations = 3\n"


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.sources, self.links, self.texts = set(), [], [], []
        self.feed((folder / "index.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name == "src"]
        self.links += [value for name, value in attributes if name == "href" and value[0] != "#"]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """The report on the kept file, made by a process in which the engine cannot be imported."""
    folder = tmp_path_factory.mktemp("kept")
    shutil.copy(FORMAT_1, folder / "v1.db")
    code = "import sys; sys.modules['antlab.compiler'] = None; import antlab.__main__"
    command = [sys.executable, "-c", code, "report", "v1.db", "--out", "r", "--generations"]
    process = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    assert "48 runs in 8 cells" in process.stdout
    assert (folder / "v1.db").read_bytes() == FORMAT_1.read_bytes()
    return folder / "r"


def test_format_1_gives_its_runs(kept):
    runs = read_csv(kept / "runs.csv")
    first = {"series": "normal", "crossover": "0.2", "mutation": "0.0", "seed": "621022057855587"}
    first |= {"solved": "false", "remaining": "46", "generations": "40", "test_remaining": "77"}
    assert len(runs) == 48
    assert first.items() < runs[0].items()
    assert runs[0]["program"].startswith("(if-food-ahead (progn3 move move right)")
    assert [run["cost"] for run in runs if run["solved"] == "true"] == [
        "4200",
        "1350",
        "4800",
        "5100",
    ]


def test_format_1_gives_its_cells(kept):
    never, *_, twice = read_csv(kept / "cells.csv")
    # Two of six were solved, by 5,100 individuals; a chance of 1/3 needs 12 runs.
    assert (twice["solved"], twice["effort"], twice["mean_remaining"]) == ("2", "61200.0", "5.0")
    assert twice["mean_test_remaining"] == "48.0"
    assert (never["effort"], never["effort_low"], never["effort_high"]) == ("", "", "")
    # Four failures of 6,000 and solutions at 4,800 and 5,100.
    assert (twice["cost_per_solution"], twice["unit"]) == ("16950.0", "individuals")


def test_format_1_shows_no_generation_that_some_runs_lack():
    with read_results(FORMAT_1) as results:
        never, *_, twice = (cell.curves["best"] for cell in summaries(results))
    # The first of these was solved in generation 32.
    assert (never.generations[-1], twice.generations[-1]) == (40, 30)
    assert never.overall and not twice.overall
    assert "completes them" in read_report(FORMAT_1).caveats[0]


@pytest.mark.parametrize("width", [60, 80, 120])
def test_no_figure_is_broken_in_a_terminal(width):
    report, console = read_report(FORMAT_1), Console(width=width)
    with console.capture() as capture:
        console.print(*report.in_terminal(width), sep="\n")
    figures = [text for table in report.highlights for row in table.rows for text in row]
    number = re.compile(r"\d[\d,.]*%?")
    assert set(number.findall(" ".join(figures))) <= set(number.findall(capture.get()))


def test_individuals_and_evaluations_have_their_own_headings(tmp_path):
    path = swept(TINY + "algorithm = ['gp', 'random']", tmp_path / "s.db")
    query(path, "UPDATE runs SET cost = 20, evaluations = 5 WHERE number = 1")
    query(path, "UPDATE runs SET evaluations = 7 WHERE number = 2")
    table = read_report(path).highlights[0]
    gp, random = (
        {h: text.split()[0] for h, text in zip(table.header, row, strict=True)}
        for row in table.rows
    )
    assert (gp["Individuals per solution"], gp["Evaluations per solution"]) == ("50", "12")
    assert (random["Individuals per solution"], random["Evaluations per solution"]) == ("–", "50")
    assert (gp["Effort in individuals"], gp["Effort in evaluations"]) == ("140", "–")
    assert (random["Effort in individuals"], random["Effort in evaluations"]) == ("–", "140")


def test_format_1_gives_its_generations(kept):
    first_run = read_csv(kept / "generations.csv")[:5]
    assert [row["generation"] for row in first_run] == ["1", "10", "20", "30", "40"]
    assert float(first_run[-1]["best"]) == 46


def test_a_grid_of_the_papers_shape_gets_its_figures_but_not_its_published_numbers(kept):
    for number in (3, 4, 5, 7, 8, 9):
        assert (
            ElementTree.parse(kept / f"figures/figure-{number}.svg").getroot().tag.endswith("svg")
        )
        with Image.open(kept / f"figures/figure-{number}.png") as image:
            assert image.width > 400
    assert "149,000" not in Page(kept).texts  # these runs had 40 generations


def test_the_page_needs_nothing_from_elsewhere(kept):
    page = Page(kept)
    assert len(page.sources) == len(list(kept.glob("figures/*.svg")))
    assert all(source.startswith("data:image/svg+xml") for source in page.sources)
    assert all((kept / link).is_file() for link in page.links)
    assert not page.tags & {"script", "link"}


def test_the_papers_settings_get_the_published_numbers_beside_ours(tmp_path, monkeypatch):
    monkeypatch.setattr("antlab.report.Report.pictures", lambda report: [])
    monkeypatch.setattr("jinja2.Template.render", lambda *_, **__: "")
    text = "series = ['normal', 'advanced']\ncrossover = [0.6, 1.0]\nmutation = [0.05, 0.09]"
    path = swept(text, tmp_path / "s.db", runs=2)
    table_3, table_4, *_ = write_report(path, tmp_path / "r").sections[0].parts
    [(mean,)] = query(path, "SELECT avg(remaining) FROM runs WHERE cell = 4")
    [(solved,)] = query(path, "SELECT count(cost) FROM runs WHERE cell = 5")
    assert table_3.rows[0][:3] == ["normal", "100%, 9%", "2.82"]
    assert table_3.rows[0][3].startswith(f"{mean:.2f} (")
    assert table_4.rows[6][:3] == ["advanced, 60%, 5%", "149,000", "42/50"]
    assert table_4.rows[6][4] == f"{solved}/2"


def test_users_names_stay_text(cli, tmp_path):
    names = ["=1+1", "<script>a</script>", "$x^$ [bold]a[00]", "_a\\u001b[31m"]
    text = TINY + "description = '<b>'\n" + "".join(f'[variants."{name}"]\n' for name in names)
    swept(text, tmp_path / "s.db")
    process = cli("report", "s.db", "--out", "r")
    shown = [*names[:3], "_a\\x1b[31m"]
    page = Page(tmp_path / "r")
    assert all(name in process.stdout and name in page.texts for name in shown)
    assert not page.tags & {"script", "b"}
    assert [row["variant"] for row in read_csv(tmp_path / "r/cells.csv")] == ["'=1+1", *shown[1:]]
    assert process.stderr == ""


def test_varied_settings_never_take_a_results_column(tmp_path):
    path = swept("population = 10\ngenerations = [1, 2]\nseed = [5]", tmp_path / "s.db", runs=1)
    write_report(path, tmp_path / "r")
    run = read_csv(tmp_path / "r/runs.csv")[1]
    assert (run["max_generations"], run["generations"], run["scenario_seed"]) == ("2", "2", "5")
    assert int(run["seed"]) > 5


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE runs SET program = '(progn2 move'",
        "UPDATE runs SET remaining = 'many'",
        "UPDATE cells SET varied = replace(varied, 'series', 'serves') WHERE id = 1",
    ],
)
def test_damaged_rows_are_named_as_such(tmp_path, damage):
    path = shutil.copy(FORMAT_1, tmp_path / "v1.db")
    query(path, damage)
    with pytest.raises(InputError, match=r"v1\.db: .*damaged"):
        write_report(path, tmp_path / "r")


def test_an_unfinished_sweep_says_so(tmp_path):
    path = swept(TINY + "elite = [0, 1]", tmp_path / "s.db")
    query(path, "DELETE FROM runs WHERE cell = 2 OR number = 2")
    assert "it has 1 of its 4 runs" in write_report(path, tmp_path / "r").caveats[0]
    query(path, "DELETE FROM runs")
    with pytest.raises(InputError, match="no runs yet"):
        write_report(path, tmp_path / "r")


def test_a_report_replaces_an_earlier_one_and_nothing_else(kept, tmp_path):
    path, folder = swept(TINY, tmp_path / "s.db"), shutil.copytree(kept, tmp_path / "r")
    (folder / "figures/mine.png").write_text("mine")
    write_report(path, folder)
    assert len(read_csv(folder / "runs.csv")) == 2
    assert {p.stem for p in folder.glob("figures/*")} == {
        "mine",
        "outcomes",
        "errors",
        "success-curves",
        "program-1",
    }
    assert not (folder / "generations.csv").exists()

    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(InputError, match="not from a report"):
        write_report(path, tmp_path)
    assert (tmp_path / "index.html").read_text() == "my home page"
    assert not (tmp_path / "runs.csv").exists()

"""A report on a results file: a web page, figures and CSV. It runs nothing, not even the engine."""

from pathlib import Path

import jinja2

from antlab.errors import InputError, located
from antlab.experiments.results import read_results
from antlab.report import csv_files
from antlab.report.comparisons import compare
from antlab.report.contents import compose
from antlab.report.drawing import render
from antlab.report.factors import find_factors
from antlab.report.folder import FIGURES, PAGE, replacing_report
from antlab.report.parts import Report
from antlab.report.summary import summarise


def write_report(results_path: Path, folder: Path, *, generations: bool = False) -> Report:
    with replacing_report(folder) as draft:
        # The file is let go before the slow drawing, since a sweep may be waiting to write.
        report = _write_data(results_path, draft, generations)
        images = {picture.name: render(picture) for picture in report.pictures()}
        for name, image in images.items():
            (draft / FIGURES / f"{name}.svg").write_bytes(image.svg)
            (draft / FIGURES / f"{name}.png").write_bytes(image.png)
        files = sorted(path.relative_to(draft).as_posix() for path in draft.rglob("*.*"))
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__name__, "."),
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        page = templates.get_template("page.html").render(report=report, images=images, files=files)
        (draft / PAGE).write_text(page, encoding="utf-8")
    return report


def _write_data(results_path: Path, draft: Path, generations: bool) -> Report:
    with read_results(results_path) as results:
        cells = [summary for cell in results.cells if (summary := summarise(results, cell))]
        if not cells:
            raise InputError(f"{results_path}: it holds no runs yet. Go on with its sweep.")
        factors = find_factors(cells)
        comparisons = compare(cells, factors)
        with located(f"{results_path}: a program or trail in it is damaged"):
            report = compose(results, cells, factors, comparisons)
        csv_files.write_csv(draft / "runs.csv", csv_files.run_rows(results, cells))
        csv_files.write_csv(draft / "cells.csv", csv_files.cell_rows(cells))
        if comparisons:
            rows = csv_files.comparison_rows(comparisons, cells)
            csv_files.write_csv(draft / "comparisons.csv", rows)
        if generations and results.about.measures:
            csv_files.write_csv(
                draft / "generations.csv", csv_files.generation_rows(results, cells)
            )
        elif generations:
            report.caveats.append(
                "There is no generations.csv, since the sweep kept no measures. "
                'Name some in its scenario, as in measures = ["best"].'
            )
    return report

import csv
import sqlite3
import time
from contextlib import closing

from antlab.experiments.jobs import Threads
from antlab.experiments.plan import plan_sweep
from antlab.experiments.sweep import Sweep
from antlab.scenario import parse_scenario

SMALL = """
runs = 4
population = 30
generations = 8
series = ["normal", "advanced"]
mutation = ["2%", "5%"]
measures = ["best", "error-diversity"]
"""


def planned(text, runs=None):
    return plan_sweep(parse_scenario(text), runs)


def swept(text, path, runs=None, workers=None):
    Sweep(planned(text, runs), path).run(workers or Threads(2))
    return path


def query(path, sql):
    with closing(sqlite3.connect(path, timeout=60)) as database, database:
        return database.execute(sql).fetchall()


def rows(path):
    """Everything in a results file."""
    tables = ("about", "trails", "cells", "runs", "curves")
    return {table: sorted(query(path, f"SELECT * FROM {table}")) for table in tables}


def runs_in(path):
    return query(path, "SELECT count(*) FROM runs")[0][0] if path.exists() else 0


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)

"""The fitting script, on commits drawn from a known model."""

import math
import random

import pytest
from click.testing import CliRunner

from deemster.advisor.risk import MODEL, RiskModel
from scripts.fit_risk_model import main

HEADER = "project,additions,deletions,files,buggy\n"


def fit(folder, rows):
    (folder / "commits.csv").write_text(HEADER + "".join(rows))
    arguments = [str(folder / "commits.csv"), "--output", str(folder / "model.json")]
    return CliRunner().invoke(main, arguments)


def test_it_finds_the_model_that_made_the_data(tmp_path):
    rng, rows = random.Random(1), []
    for number in range(4000):
        added, deleted = (int(math.exp(rng.uniform(0, 8))) for _ in range(2))
        buggy = rng.random() < 1 / (1 + math.exp(4 - 0.8 * math.log1p(added)))
        rows.append(f"project-{number % 3},{added},{deleted},{rng.randint(1, 9)},{buggy:d}\n")

    done = fit(tmp_path, rows)

    assert "lines added alone" in done.output
    model = RiskModel.model_validate_json((tmp_path / "model.json").read_text())
    assert model.regressions[0].weights == pytest.approx(
        {"additions": 0.8, "deletions": 0}, abs=0.1
    )
    assert [set(r.weights) for r in model.regressions] == [
        set(r.weights) for r in MODEL.regressions
    ]


def test_a_project_is_scored_by_a_model_that_never_saw_it(tmp_path):
    """Large changes are buggy in one project and small ones in the other, so each misleads."""
    rows = ["a,900,1,1,1\n", "a,1,1,1,0\n", "b,900,1,1,0\n", "b,1,1,1,1\n"] * 20

    [line] = [line for line in fit(tmp_path, rows).output.splitlines() if "added alone" in line]

    assert line.split()[3] == "0.000"


def test_a_bad_row_is_named(tmp_path):
    done = fit(tmp_path, ["a,1,1,1,1\n", "b,many,1,1,1\n"])

    assert done.exit_code == 1
    assert "commits.csv:3: additions: found 'many', wanted a count" in done.output

"""Fit the advisor's risk model, and measure it on projects that it has not seen.

    python scripts/fit_risk_model.py commits.csv --output worker/deemster/advisor/risk_model.json

The data has one commit a row, in the columns project, additions, deletions, files and buggy (0 or
1). A snapshot may lack any of the three figures, so there is a logistic regression for each
useful combination of them. Needs scikit-learn, which the advisor itself does not.
"""

import csv
import json
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

FIGURES = ("additions", "deletions", "files")
# Best first: the advisor uses the first whose figures it has. Once the lines added are known, the
# number of files adds nothing, and beside both line counts its weight turns negative.
COMBINATIONS = [
    ("additions", "deletions"),
    ("additions",),
    ("deletions", "files"),
    ("files",),
    ("deletions",),
]
CREDIT = (
    "Fitted on part of ApacheJIT, which its authors labelled: Keshavarz and Nagappan, "
    "'ApacheJIT: A Large Dataset for Just-In-Time Defect Prediction', MSR 2022."
)


class Commits(NamedTuple):
    projects: np.ndarray
    figures: dict[str, np.ndarray]
    buggy: np.ndarray

    def features(self, names: tuple[str, ...]) -> np.ndarray:
        return np.log1p(np.column_stack([self.figures[name] for name in names]))


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.reader(text.splitlines(), delimiter=delimiter, skipinitialspace=True)
    header = [name.strip().lower() for name in next(reader, [])]
    for name in ("project", *FIGURES, "buggy"):
        if name not in header:
            raise click.ClickException(f"{path}:1: found no column {name!r}")
    for cells in reader:
        row = dict(zip_longest(header, map(str.strip, cells), fillvalue=""))
        if any(row.values()):
            yield checked(row, f"{path}:{reader.line_num}")


def read_commits(path: Path) -> Commits:
    rows = list(read_rows(path))
    if len({row["project"] for row in rows if row["buggy"] == "1"}) < 2:
        raise click.ClickException(f"{path}: wanted buggy commits of two projects or more")
    return Commits(
        projects=np.array([row["project"] for row in rows]),
        figures={name: np.array([int(row[name]) for row in rows]) for name in FIGURES},
        buggy=np.array([int(row["buggy"]) for row in rows]),
    )


def checked(row: dict[str, str], place: str) -> dict[str, str]:
    for name in FIGURES:
        if not row[name].isdecimal():
            raise click.ClickException(f"{place}: {name}: found {row[name]!r}, wanted a count")
    if row["buggy"] not in ("0", "1"):
        raise click.ClickException(f"{place}: buggy: found {row['buggy']!r}, wanted 0 or 1")
    return row


def held_out_probabilities(commits: Commits, names: tuple[str, ...]) -> np.ndarray:
    """Each commit's probability, from a model that saw nothing of the commit's project."""
    probabilities: np.ndarray = cross_val_predict(
        LogisticRegression(),
        commits.features(names),
        commits.buggy,
        groups=commits.projects,
        cv=LeaveOneGroupOut(),
        method="predict_proba",
    )
    return probabilities[:, 1]


def auc_within_projects(commits: Commits, scores: np.ndarray) -> float:
    """The mean of the projects' own AUCs, which their different defect rates cannot distort."""
    projects = [commits.projects == project for project in np.unique(commits.projects)]
    mixed = [rows for rows in projects if len(set(commits.buggy[rows])) == 2]
    return float(np.mean([roc_auc_score(commits.buggy[rows], scores[rows]) for rows in mixed]))


def print_comparison(commits: Commits) -> None:
    buggy = commits.buggy
    click.echo(f"{'leaving one project out':<32}{'AUC':>7}{'Brier':>7}{'AUC within projects':>21}")
    for names in COMBINATIONS:
        label = "lines added alone" if names == ("additions",) else ", ".join(names)
        scores = held_out_probabilities(commits, names)
        auc, brier = roc_auc_score(buggy, scores), brier_score_loss(buggy, scores)
        within = auc_within_projects(commits, scores)
        click.echo(f"{label:<32}{auc:>7.3f}{brier:>7.3f}{within:>21.3f}")

    rates = [buggy[commits.projects != project].mean() for project in commits.projects]
    click.echo(f"{'no figure: the base rate':<32}{'-':>7}{brier_score_loss(buggy, rates):>7.3f}")
    added = commits.figures["additions"]
    auc, within = roc_auc_score(buggy, added), auc_within_projects(commits, added)
    click.echo(f"{'lines added as a bare ranking':<32}{auc:>7.3f}{'-':>7}{within:>21.3f}")


def print_projects(commits: Commits) -> None:
    click.echo(f"{'held-out project':<24}{'commits':>8}{'buggy':>8}{'mean score':>12}")
    scores = held_out_probabilities(commits, COMBINATIONS[0])
    for project in np.unique(commits.projects):
        rows = commits.projects == project
        rate, score = commits.buggy[rows].mean(), scores[rows].mean()
        click.echo(f"{project:<24}{rows.sum():>8}{rate:>8.1%}{score:>12.1%}")
    click.echo(f"{'all':<24}{len(scores):>8}{commits.buggy.mean():>8.1%}{scores.mean():>12.1%}")


def fit(commits: Commits, names: tuple[str, ...]) -> dict[str, object]:
    model = LogisticRegression().fit(commits.features(names), commits.buggy)
    return {
        "intercept": round(model.intercept_[0], 4),
        "weights": dict(zip(names, model.coef_[0].round(4), strict=True)),
    }


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Save the model.")
@click.option("--credit", default=CREDIT, help="Whose data it is; saved with the model.")
def main(data: Path, output: Path | None, credit: str) -> None:
    commits = read_commits(data)
    print_comparison(commits)
    click.echo()
    print_projects(commits)
    if output:
        model = {
            "credit": credit,
            "base_rate": round(commits.buggy.mean(), 4),
            "medians": {name: int(np.median(commits.figures[name])) for name in FIGURES},
            "regressions": [fit(commits, names) for names in COMBINATIONS],
        }
        output.write_text(json.dumps(model, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

"""The advice that needs no language model, and that stands in when one fails."""

from typing_extensions import TypedDict

from deemster.advisor.change import Change, Figure
from deemster.advisor.risk import MODEL, Driver, Risk, estimate
from deemster.advisor.suggestions import suggest_test, untested_sources
from deemster.engine.core.wording import listing, plural

RISK_MODEL = "risk-model"
MOST_SUGGESTIONS = 10

_NOTABLE_EFFECT = 0.1  # in log-odds: about a tenth more, or less
_NOUNS: dict[Figure, tuple[str, str]] = {
    "additions": ("line added", "lines added"),
    "deletions": ("line deleted", "lines deleted"),
    "files": ("file changed", "files changed"),
}


class Opinion(TypedDict):
    """The advisor's own part of an advice message."""

    risk_score: float
    suggested_tests: list[str]
    ai_rationale: str
    source: str


def default_opinion(change: Change) -> Opinion:
    risk = estimate(change)
    untested = untested_sources(change.files or ())
    sentences = [*_on_score(risk, change), missing_facts(change), *_on_tests(change, len(untested))]
    return {
        "risk_score": risk.score,
        "suggested_tests": [suggest_test(file) for file in untested[:MOST_SUGGESTIONS]],
        "ai_rationale": " ".join(filter(None, sentences)),
        "source": RISK_MODEL,
    }


def missing_facts(change: Change) -> str:
    """What a reader must know before trusting the score, or "" if it had all that it uses."""
    best = MODEL.regressions[0].weights
    missing = [_NOUNS[figure][1] for figure in best if figure not in change.exact]
    if not missing:
        return ""
    lack = f"The snapshot has no full count of {listing(missing, 'or')}"
    if estimate(change).drivers:
        return f"{lack}, so the score is less certain."
    return f"{lack}, so the score is only the average, and says nothing of this change."


def _on_score(risk: Risk, change: Change) -> list[str]:
    if not risk.drivers:
        return [f"The chance of a defect is {risk.score:.0%} for an average commit."]
    opening = (
        f"Going by its size, the chance that this change induces a defect is {risk.score:.0%}, "
        f"against {MODEL.base_rate:.0%} for the average commit in the reference data."
    )
    return [opening, *(_on_driver(driver, change) for driver in risk.drivers)]


def _on_driver(driver: Driver, change: Change) -> str:
    amount = plural(driver.value, *_NOUNS[driver.figure])
    if driver.figure in change.at_least:
        amount = f"at least {amount}"
    verb = "Raising it" if driver.effect > 0 else "Lowering it"
    if abs(driver.effect) < _NOTABLE_EFFECT:
        verb = "Of little effect"
    return f"{verb}: {amount}, where {MODEL.medians[driver.figure]} is typical."


def _on_tests(change: Change, untested: int) -> list[str]:
    if change.files is None:
        return ["The snapshot lists no files, so no tests are suggested."]
    sentences = []
    if untested:
        sentences.append(f"No matching test changed for {plural(untested, 'source file')}.")
    if untested > MOST_SUGGESTIONS:
        sentences.append(f"Tests are suggested for the {MOST_SUGGESTIONS} that changed most.")
    if change.partial:
        sentences.append("The file list is partial, so sources and tests may be missing from it.")
    return sentences

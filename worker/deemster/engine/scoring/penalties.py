"""Penalties. Each applies at most once, and only if its amount is positive."""

from decimal import Decimal
from typing import NamedTuple

from deemster.engine.core.wording import listing, plural, quote
from deemster.engine.scoring.frames import FrameCheck
from deemster.engine.scoring.numbers import ZERO, figure, rounded
from deemster.engine.scoring.request import Inputs
from deemster.engine.scoring.result import PenaltyCode


class Penalty(NamedTuple):
    code: PenaltyCode
    amount: Decimal
    cause: str

    @property
    def reason(self) -> str:
        return f"{self.code}: {self.cause}, which costs {figure(self.amount)}."


def apply_penalties(inputs: Inputs, frame: FrameCheck) -> list[Penalty]:
    causes: dict[PenaltyCode, str | None] = {
        "missing_trace": _missing_trace(inputs),
        "frame_violation": _frame_violation(frame),
        "over_length": _over_length(inputs),
        "banned_pair": _banned_pair(inputs),
        "weak_turn": _weak_turn(inputs),
    }
    amounts = inputs.thresholds.penalties
    return [
        Penalty(code, rounded(amounts[code]), cause)
        for code, cause in causes.items()
        if cause and amounts.get(code, ZERO) > 0
    ]


def _missing_trace(inputs: Inputs) -> str | None:
    if inputs.thresholds.trace_required and inputs.trace.is_empty:
        return "A trace is required and there is none"
    return None


def _frame_violation(frame: FrameCheck) -> str | None:
    if frame.issues:
        return f"The frame check fails with {plural(len(frame.issues), 'issue')}"
    return None


def _over_length(inputs: Inputs) -> str | None:
    lines = sum(1 for line in inputs.piece.splitlines() if line.strip())
    sizes = (
        (lines, inputs.thresholds.max_lines, "lines"),
        (len(inputs.piece), inputs.thresholds.max_chars, "characters"),
    )
    over = [
        f"{size} {unit} (the limit is {limit})" for size, limit, unit in sizes if 0 < limit < size
    ]
    return f"The piece has {listing(over)}" if over else None


def _banned_pair(inputs: Inputs) -> str | None:
    active, bank = inputs.trace.metaphors, inputs.banks.metaphors
    for name in sorted(active & bank.keys()):
        if banned := active.intersection(bank[name].get("banned_with") or ()) - {name}:
            return f"The metaphor {quote(name)} is banned with {quote(min(banned))}"
    return None


def _weak_turn(inputs: Inputs) -> str | None:
    value, target = inputs.trace.turn_value, inputs.thresholds.timing_target
    if value != 0 and value < target:
        return f"The curve is {figure(value)} at the turn, below the target {figure(target)}"
    return None

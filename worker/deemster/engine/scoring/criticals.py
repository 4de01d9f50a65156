"""Critical violations. One that is enabled fails the piece, and leaves its scores unchanged."""

from decimal import Decimal

from deemster.engine.scoring.numbers import figure, to_decimal
from deemster.engine.scoring.request import Inputs
from deemster.engine.scoring.result import CriticalCode
from deemster.engine.scoring.trace import Trace


def find_criticals(inputs: Inputs) -> tuple[list[CriticalCode], list[str]]:
    """The codes that fire, and the reasons. An empty piece is a reason even if it is allowed."""
    trace, thresholds = inputs.trace, inputs.thresholds
    causes: dict[CriticalCode, str | None] = {
        "empty_output": None if inputs.piece.strip() else "The piece is empty.",
        "explosion_outside_turn": _outside_turn(trace, thresholds.timing_target),
        "disallowed_content": "The trace flags disallowed content." if trace.flagged else None,
    }
    codes, reasons = [], []
    for code, cause in causes.items():
        if cause and code in thresholds.criticals:
            codes.append(code)
            reasons.append(f"{code}: {cause}")
        elif cause and code == "empty_output":
            reasons.append(cause)
    return codes, reasons


def _outside_turn(trace: Trace, target: Decimal) -> str | None:
    if trace.turn is None or not trace.curve:
        return None
    reaching = (index for index, value in enumerate(trace.curve) if to_decimal(value) >= target)
    firing = next(reaching, None)
    if firing is None:
        firing = len(trace.curve) - 1
        how = f"never reaches the target {figure(target)}, so it fires at its last index,"
    else:
        how = f"first reaches the target {figure(target)} at index"
    if firing == trace.turn:
        return None
    return f"The curve {how} {firing}, but the turn is at index {trace.turn}."

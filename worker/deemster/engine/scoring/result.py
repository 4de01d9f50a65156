"""The shape of a scoring result."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from deemster.engine.core.canonical import Identity

Share = Annotated[float, Field(ge=0, le=1)]
PenaltyCode = Literal["missing_trace", "frame_violation", "over_length", "banned_pair", "weak_turn"]
CriticalCode = Literal["empty_output", "explosion_outside_turn", "disallowed_content"]


class Metrics(TypedDict):
    frame_fit: Share
    schema_cov: Share
    metaphor_diversity: Share
    attention_discipline: Share
    explosion_timing: Share


class AppliedPenalty(TypedDict):
    code: PenaltyCode
    value: float


class TraceEcho(TypedDict):
    """The turn's position among the entries, or -1, and the curve's value there."""

    turn_index: int
    explosion_value: float


# "pass" is a keyword, so this one cannot be written as a class.
Score = TypedDict(
    "Score",
    {
        "pass": bool,
        "score_pre_penalty": float,
        "score_final": Share,
        "total_penalty": Share,
        "metrics": Metrics,
        "floors": dict[str, float],
        "penalties_applied": list[AppliedPenalty],
        "critical_violations": list[CriticalCode],
        "reasons": list[str],
        "trace_echo": TraceEcho,
    },
)


class ScoringResult(Identity, Score):
    """Whether a piece passes, with the metrics, penalties and reasons behind it."""

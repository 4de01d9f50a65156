"""The shape of a selection's input fields. A null in an optional field is the same as none."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, WithJsonSchema, with_config
from typing_extensions import TypedDict

from deemster.engine.core.limits import MAX_RELAXATION_RULES

_STRICT = ConfigDict(strict=True)

Name = Annotated[str, Field(min_length=1)]
# Any value has the right shape here, because a bad decimal has a reason of its own.
SentDecimal = Annotated[Any, WithJsonSchema({"type": ["string", "number"]})]
Action = Literal["dropTerm", "widenThreshold", "allowGroupSplit"]


@with_config(_STRICT)
class SoftTerm(TypedDict):
    key: Name
    weight: SentDecimal
    weightClass: NotRequired[Name | None]


@with_config(_STRICT)
class RelaxationRule(TypedDict):
    relaxOrder: Annotated[int, Field(ge=1)]
    relaxationAction: Action
    relaxWeightClass: NotRequired[str | None]


@with_config(_STRICT)
class Override(TypedDict):
    kind: Name
    targetRef: Name


@with_config(_STRICT)
class CompiledRequest(TypedDict):
    softTerms: Annotated[list[SoftTerm], Field(min_length=1, fail_fast=True)]
    hardConstraints: NotRequired[Annotated[list[Name], Field(fail_fast=True)] | None]
    solverMode: NotRequired[Literal["weightedSum"] | None]
    satisficeThreshold: NotRequired[SentDecimal | None]
    relaxationRules: NotRequired[
        Annotated[list[RelaxationRule], Field(max_length=MAX_RELAXATION_RULES)] | None
    ]
    overrideMode: NotRequired[Literal["strict", "advisory"] | None]
    overrides: NotRequired[Annotated[list[Override], Field(fail_fast=True)] | None]


class OverrideResult(Override):
    satisfied: bool


class Candidate(TypedDict):
    id: Name
    hardConstraints: NotRequired[dict[str, bool] | None]
    softTerms: dict[str, SentDecimal]
    overrides: NotRequired[list[OverrideResult] | None]


class SelectionRequest(TypedDict):
    """What is asked for, and the candidates to pick from."""

    compiledRequest: CompiledRequest
    candidates: list[Candidate]

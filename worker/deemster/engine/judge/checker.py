"""A checker is its parameters and one method."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, cast

from pydantic import BaseModel, ConfigDict, GetPydanticSchema, ValidationInfo
from pydantic_core import core_schema

from deemster.engine.core import globs
from deemster.engine.core.errors import LimitError
from deemster.engine.core.limits import MAX_PATTERNS_PER_POLICY
from deemster.engine.judge.facts import Facts
from deemster.engine.judge.outcome import Outcome


class Checker(BaseModel):
    """Docstrings of a subclass and its fields are the reference that users read."""

    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, validate_default=True, defer_build=True
    )

    @abstractmethod
    def check(self, facts: Facts) -> Outcome: ...


@dataclass
class Compilation:
    """The validation context of one policy. It counts and collects the policy's patterns."""

    patterns: int = 0
    path_expressions: list[str] = field(default_factory=list)

    def count_patterns(self, count: int) -> None:
        self.patterns += count
        if self.patterns > MAX_PATTERNS_PER_POLICY:
            raise LimitError.at(
                (), f"found {self.patterns} patterns, wanted at most {MAX_PATTERNS_PER_POLICY}"
            )


@dataclass(frozen=True, slots=True)
class Globs:
    """Path patterns as they were written, and as `FileList.matching` takes them."""

    written: tuple[str, ...]
    expressions: tuple[str, ...]


def _compile_globs(patterns: list[str], info: ValidationInfo) -> Globs:
    compilation = cast(Compilation, info.context)
    compilation.count_patterns(len(patterns))
    expressions = tuple(map(globs.translate, patterns))
    compilation.path_expressions += expressions
    return Globs(tuple(patterns), expressions)


PathPatterns = Annotated[
    Globs,
    GetPydanticSchema(
        lambda _type, _handler: core_schema.with_info_after_validator_function(
            _compile_globs, core_schema.list_schema(core_schema.str_schema(), fail_fast=True)
        )
    ),
]

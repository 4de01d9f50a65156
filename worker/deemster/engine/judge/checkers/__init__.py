"""The registry: every `policy_type`, and the checker that judges it."""

from collections.abc import Mapping

from deemster.engine.judge.checker import Checker
from deemster.engine.judge.checkers.coverage import Coverage
from deemster.engine.judge.checkers.file_extension import FileExtension
from deemster.engine.judge.checkers.pr_size import PrSize
from deemster.engine.judge.checkers.security_path import SecurityPath

CHECKERS: Mapping[str, type[Checker]] = {
    "coverage": Coverage,
    "file_extension": FileExtension,
    "pr_size": PrSize,
    "security_path": SecurityPath,
}

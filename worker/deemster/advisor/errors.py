"""The operator's faults, which stop the advisor, and the language model's, which never do."""


class AdvisorError(Exception):
    """The advisor cannot start as it is set up. The message says what to change."""


class ModelError(Exception):
    """The language model gave no usable answer. The message is ours, and so is safe to log."""

    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after

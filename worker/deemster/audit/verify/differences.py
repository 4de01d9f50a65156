"""Where two JSON values differ. As in JSON, 1 is 1.0 and is not true, and absent is not null."""

from collections.abc import Iterator
from typing import Any, NotRequired

from typing_extensions import TypedDict

from deemster.engine.core.errors import Location, dotted

_ABSENT = object()


class Difference(TypedDict):
    """A side on which the field is absent is left out."""

    field: str
    found: NotRequired[Any]
    recomputed: NotRequired[Any]


def differences(found: Any, recomputed: Any, location: Location = ()) -> Iterator[Difference]:
    if isinstance(found, list) and isinstance(recomputed, list):
        found, recomputed = dict(enumerate(found)), dict(enumerate(recomputed))
    if isinstance(found, dict) and isinstance(recomputed, dict):
        for step in recomputed | found:
            below = found.get(step, _ABSENT), recomputed.get(step, _ABSENT)
            yield from differences(*below, (*location, step))
    elif found != recomputed or isinstance(found, bool) != isinstance(recomputed, bool):
        difference: Difference = {"field": dotted(location)}
        if found is not _ABSENT:
            difference["found"] = found
        if recomputed is not _ABSENT:
            difference["recomputed"] = recomputed
        yield difference

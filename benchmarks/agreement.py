"""Contenders can be compared only if they do the same job."""

from collections.abc import Mapping, Sequence

VERDICTS = {"PASS", "WARN", "BLOCK"}


def check_agreement(verdicts: Mapping[str, Sequence[str]]) -> None:
    """Exit unless every contender gave the first one's verdicts, and those are of all kinds."""
    (first, wanted), *others = verdicts.items()
    if set(wanted) != VERDICTS:
        raise SystemExit(f"{first} gave {sorted(set(wanted))}, wanted {sorted(VERDICTS)}.")
    for name, found in others:
        if len(found) != len(wanted):
            raise SystemExit(f"{name} gave {len(found)} verdicts, and {first} {len(wanted)}.")
        for number, (theirs, ours) in enumerate(zip(found, wanted, strict=True)):
            if theirs != ours:
                raise SystemExit(f"On request {number}, {name} says {theirs} and {first} {ours}.")

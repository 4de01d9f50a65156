"""Tests to write: one for each changed source file that no changed test matches."""

from collections.abc import Sequence

from deemster.advisor.change import File
from deemster.advisor.conventions import LANGUAGES, RUST, Place
from deemster.engine.core.wording import quote


def untested_sources(files: Sequence[File]) -> list[File]:
    """In the order given. A test that was removed, or only moved, tests nothing new."""
    tested, sources = set(), []
    for file in filter(_has_new_content, files):
        place = Place.of(file.path)
        language = LANGUAGES.get(place.extension)
        if language is None:
            continue
        if file.marked_as_test or language.is_test(place):
            tested.add(language.subject(place))
        elif language.wants_test(place):
            sources.append((file, language.subject(place)))
    return [file for file, subject in sources if subject not in tested]


def _has_new_content(file: File) -> bool:
    return file.status != "removed" and (file.additions, file.deletions) != (0, 0)


def suggest_test(source: File) -> str:
    place = Place.of(source.path)
    language = LANGUAGES[place.extension]
    test = quote(language.usual_test(place))
    if language is RUST:
        # A snapshot's paths cannot show whether the file's own test module changed.
        test = f"its #[cfg(test)] module or {test}"
    what = "the new file" if source.status == "added" else "the change to"
    return f"Test {what} {quote(source.path)} in {test}."

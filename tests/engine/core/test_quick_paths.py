"""What is done for all paths at once gives what doing it path by path gives."""

import re2
from hypothesis import given
from hypothesis import strategies as st

from deemster.engine.core.globs import translate
from deemster.engine.core.matching import PathMatcher
from deemster.engine.core.paths import extension, extensions, normalise_path, normalise_paths

PATHS = st.lists(st.text("ab./\\\n\0é\u0301ÿ", max_size=6), max_size=70)
PATTERNS = ["a", "/a", "a/", "*.b", "/?", "a/**/b", "**/[!a]", "é*", "a\nb", "/*/*/*"]


@given(PATHS | st.lists(st.text("ab./", min_size=1, max_size=4), max_size=3))
def test_normalising(paths):
    assert list(normalise_paths(paths)) == [normalise_path(path) for path in paths]


@given(PATHS | st.lists(st.text("ab./", max_size=5), max_size=2))
def test_extensions(sent):
    paths = normalise_paths(sent)
    assert extensions(paths) == set(map(extension, paths))


@given(PATHS, st.lists(st.sampled_from(PATTERNS), min_size=1, max_size=3))
def test_matching(sent, patterns):
    paths, expressions = normalise_paths(sent), list(map(translate, patterns))
    found = PathMatcher(expressions).match(paths)
    for expression in expressions:
        expected = [index for index, path in enumerate(paths) if re2.fullmatch(expression, path)]
        assert list(found.get(expression, ())) == expected

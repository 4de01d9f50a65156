import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deemster.engine.scoring.lemmas import LemmaFinder, tokens
from deemster.scoring import evaluate


def matches(lemma, piece):
    banks = {"schemas": [{"id": "s", "lexicon": {"en": [{"lemma": lemma, "w": 1}]}}]}
    return evaluate(piece, {"schemas": "s"}, {}, banks)["metrics"]["schema_cov"] == 1


def is_word_character(character):
    return unicodedata.category(character)[0] in "LMN" or character == "\u200c"


def occurs(lemma, text):
    """The contract's sentence, as plainly as it can be written."""
    padded = f" {text} "
    return any(
        padded.startswith(lemma, start)
        and not is_word_character(padded[start - 1])
        and not is_word_character(padded[start + len(lemma)])
        for start in range(1, len(padded))
    )


@pytest.mark.parametrize(
    ("lemma", "piece", "found"),
    [
        ("Свет", "СВЕТ!", True),
        ("well", "a well-worn path", True),
        ("well-worn", "a well-worn-out path", True),
        ("well-worn", "unwell-worn", False),
        ("'tis", "oh, 'tis so", True),
        ("'tis", "it'tis", False),
        ("c++", "c++17", False),
        ("c++", "c+++", True),
        ("snake", "snake_case", True),
        ("cafe", "cafe\u0301", False),
        ("कम", "कमी", False),
        ("راه", "راه\u200cها", False),
        ("x", "x²", False),
        ("two words", "two words", False),
        ("ash\n", "ash\n", False),
        ("", " - ", False),
    ],
)
def test_a_lemma_needs_no_word_character_on_either_side(lemma, piece, found):
    assert matches(lemma, piece) is found


@settings(max_examples=300)
@given(
    st.sets(st.text("ab-'\u0301", min_size=1, max_size=5)), st.text("aab--' \u0301", max_size=40)
)
def test_the_automaton_finds_what_a_plain_search_finds(lemmas, text):
    found = LemmaFinder(lemmas).find(text)
    assert sorted(found) == sorted(lemma for lemma in lemmas if occurs(lemma, text))


def test_separators_are_exactly_the_characters_that_are_not_of_words():
    assigned = [c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c)[0] != "C"]
    separators = list(tokens("".join(assigned)))[1::2]
    assert separators == [c for c in assigned if not is_word_character(c)]


def test_lemmas_that_all_overlap_are_each_found_once():
    lemmas = ["a-" * count + "a" for count in range(300)]
    assert sorted(LemmaFinder([*lemmas, "a-" * 300 + "b"]).find("a-" * 20_000)) == sorted(lemmas)

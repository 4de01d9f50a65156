import json

from hypothesis import given, settings
from hypothesis import strategies as st

from deemster import RequestError
from deemster.engine.scoring.shipped import SHIPPED
from deemster.scoring import evaluate

WORDS = ["ash", "Bell", "co-op", "'tis", "ёж", "dune"]
IDS = st.sampled_from("abcdef")
ID_LISTS = st.lists(IDS, max_size=3)
NUMBERS = st.integers(-20_000, 150_000).map(lambda n: n / 100_000)


def some(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def entries(**fields):
    return st.lists(some({"id": IDS, **fields}), max_size=6, unique_by=lambda entry: entry["id"])


def amounts(section):
    return st.dictionaries(st.sampled_from([*SHIPPED[section], "other_min"]), NUMBERS)


PIECES = st.lists(st.sampled_from([*WORDS, "\n"]), max_size=8).map(" ".join)
BEAT = some(
    beat=st.sampled_from(["hook", "turn", "coda"]),
    selected_schemas=ID_LISTS,
    selected_metaphors=ID_LISTS,
)
TRACES = some(
    frame_id=IDS,
    beats=st.lists(BEAT, max_size=4),
    curve_after=st.lists(NUMBERS, max_size=4),
    flags=some(disallowed_content=st.booleans()),
)
LEMMAS = st.lists(some({"lemma": st.sampled_from(WORDS), "w": NUMBERS}), max_size=3)
BANKS = some(
    {
        "schemas": entries(lexicon=some({"en": LEMMAS})),
        "metaphors": entries(banned_with=ID_LISTS),
        "frames": entries(required_schemas=ID_LISTS, allowed_metaphors=ID_LISTS),
    }
)
THRESHOLDS = st.none() | some(
    {"acceptance_rule": st.sampled_from(["True", "floors_ok", "1 / score", "score > 0.5", ""])},
    weights=amounts("weights"),
    metrics=amounts("metrics"),
    penalties=amounts("penalties"),
    critical_violations=st.just(SHIPPED["critical_violations"]),
    explosion_timing_range=st.tuples(NUMBERS, NUMBERS),
    overrides=some(metaphors=st.dictionaries(IDS, some(weights=amounts("weights")), max_size=3)),
)


@given(PIECES, TRACES, THRESHOLDS, BANKS)
def test_scores_stay_in_range_and_every_fail_has_a_reason(piece, trace, thresholds, banks):
    result = evaluate(piece, trace, thresholds, banks)
    assert all(0 <= value <= 1 for value in [*result["metrics"].values(), result["score_final"]])
    assert 0 <= result["total_penalty"] <= 0.9
    assert not (result["pass"] and result["critical_violations"])
    assert result["pass"] or result["reasons"]


def shuffled(value, random, lists):
    if isinstance(value, dict):
        keys = random.sample(list(value), len(value))
        return {key: shuffled(value[key], random, lists) for key in keys}
    if isinstance(value, list):
        items = [shuffled(item, random, lists) for item in value]
        return random.sample(items, len(items)) if lists else items
    return value


@settings(max_examples=60)
@given(PIECES, TRACES, THRESHOLDS, BANKS, st.randoms(use_true_random=True))
def test_the_order_of_keys_and_of_bank_entries_does_not_matter(
    piece, trace, thresholds, banks, random
):
    result = evaluate(piece, trace, thresholds, banks)
    other_keys = shuffled([piece, trace, thresholds, banks], random, lists=False)
    assert json.dumps(evaluate(*other_keys)) == json.dumps(result)
    other_entries = evaluate(piece, trace, thresholds, shuffled(banks, random, lists=True))
    identity = {name: result[name] for name in ("evaluation_hash", "id")}
    assert json.dumps(other_entries | identity) == json.dumps(result)


TRACE_FIELDS = """frame_id beats beat curve_after lang meta flags viewpoint vp steps person cues
    selected frame schemas selected_metaphors gates"""
ANY_TRACE = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.sampled_from(["", "a", "turn"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(TRACE_FIELDS.split()), inner)
    ),
    max_leaves=20,
)


@given(ANY_TRACE)
def test_only_the_curve_can_make_a_trace_wrong(trace):
    if isinstance(trace, dict):
        trace = {"frame_id": "a", **trace}
    try:
        outcome = evaluate("ash", trace, banks={"frames": [{"id": "a"}]})["kind"]
    except RequestError as error:
        outcome = error.errors[0]["path"].partition("[")[0]
    assert outcome in ("scoring", "trace.curve_after")

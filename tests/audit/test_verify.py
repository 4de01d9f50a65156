import copy
import json

import pytest

from deemster.audit.record.lines import request_line
from deemster.engine.core.errors import dotted
from deemster.streams.entries import answer_entry, read_entry
from tests.support.repositories import run, save
from tests.support.requests import REQUESTS, example, judge_request


def recorded(*requests):
    """The lines of a record. Each kind counts its entries from the same id."""
    lines, results = [], []
    for kind, number, request in requests:
        entry = read_entry(kind, b"7-%d" % number, {b"data": json.dumps(request).encode()})
        lines.append(json.loads(request_line(kind, entry)))
        results.append(answer_entry(kind, entry))
    return lines, results


@pytest.fixture
def record():
    return recorded(
        *(
            (kind, number, request(number, request_id=f"{kind}-{number}"))
            for kind, request in REQUESTS.items()
            for number in range(3)
        )
    )


@pytest.fixture
def verify(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def verify(requests, results, *options):
        for name, lines in (("requests", requests), ("results", results)):
            texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
            save(tmp_path / f"{name}.jsonl", "".join(f"{text}\n" for text in texts))
        return run("verify", *options, "requests.jsonl", "results.jsonl")

    return verify


def evaluated(requests, *options):
    text = "\n".join(r if isinstance(r, str) else json.dumps(r) for r in requests)
    output = run("evaluate", "--format", "json", *options, "-", stdin=text).stdout
    return [json.loads(line) for line in output.splitlines()]


def fields(done):
    return [line.split(":")[0].strip() for line in done.stdout.splitlines() if ": found" in line]


def leaves(value, location=()):
    if value and isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[step], (*location, step))
    else:
        yield location


def test_an_untouched_record_verifies_in_any_order_and_spelling(verify, record):
    requests, results = record
    respelt = [json.dumps(result, sort_keys=True) for result in reversed(results)]
    respelt = [line.replace('"violation_count": 0', '"violation_count": 0.0') for line in respelt]
    done = verify(requests, respelt)
    assert (done.exit_code, done.stdout) == (0, "9 results: 9 verified\n")


@pytest.mark.parametrize("kind", REQUESTS)
def test_a_change_to_any_one_field_is_named(verify, kind):
    requests, (result,) = recorded((kind, 0, example(kind)))
    locations = list(leaves(result))
    forgeries = []
    for *path, last in locations:
        forgeries.append(holder := copy.deepcopy(result))
        for step in path:
            holder = holder[step]
        holder[last] = ["forged"]
    done = verify(requests, forgeries)
    assert done.exit_code == 1
    assert f"0 verified, {len(locations)} altered" in done.stdout
    for location, named in zip(locations, fields(done), strict=True):
        assert named.startswith(dotted(location))


def test_values_compare_as_in_json(verify, record):
    requests, results = record
    results[0]["policy_results"][0]["violation_count"] = True
    results[0]["approved"] = None
    del results[0]["subject"]["commit_sha"], results[0]["timestamp"]
    assert verify(requests, results).stdout.splitlines() == [
        "ALTERED  results.jsonl:1  against requests.jsonl:1",
        "  subject.commit_sha: found nothing, recomputed null",
        "  policy_results[0].violation_count: found true, recomputed 1",
        '  timestamp: found nothing, recomputed "a time in UTC (RFC 3339)"',
        "  approved: found null, recomputed nothing",
        "9 results: 8 verified, 1 altered",
    ]


@pytest.mark.parametrize("field", ["request_id", "source_id"])
def test_swapped_ids_are_caught(verify, record, field):
    requests, results = record
    results[0][field], results[1][field] = results[1][field], results[0][field]
    results[2][field] = None
    done = verify(requests, results)
    assert (done.exit_code, fields(done)) == (1, [field] * 3)


def test_swapped_source_ids_are_caught_between_equal_inputs(verify):
    requests, results = recorded(*(("judge", n, judge_request(request_id=f"r{n}")) for n in (1, 2)))
    results[0]["source_id"], results[1]["source_id"] = "7-2", "7-1"
    assert "0 verified, 2 altered" in verify(requests, results).stdout


def test_an_altered_request_shows_in_the_hash(verify, record):
    requests, results = record
    requests[1]["fact_snapshot"]["note"] = "added later"
    del requests[2]["applied_policies"]
    assert fields(verify(requests, results)) == ["evaluation_hash", "id", "code"]


def test_the_three_failures_are_reported_apart(verify, record):
    requests, results = record
    results[0]["result"] = "PASS"
    results[3] |= {"engine_version": "0.9.0", "evaluation_hash": "0" * 64}
    done = verify(requests[:-1], results)
    assert done.exit_code == 1
    assert [line for line in done.stdout.splitlines() if not line.startswith(" ")] == [
        "ALTERED  results.jsonl:1  against requests.jsonl:1",
        "OTHER VERSION  results.jsonl:4  against requests.jsonl:4",
        "NO REQUEST  results.jsonl:9",
        "9 results: 6 verified, 1 altered, 1 with no recorded request, "
        "1 from another engine version",
    ]


def test_missing_and_repeated_results_are_counted(verify, record):
    requests, results = record
    done = verify(requests, [results[0], *results[:-2]])
    assert done.exit_code == 0
    assert "its result was removed): 2\nResults that repeat an earlier one: 1" in done.stdout


def test_nothing_verifies_from_an_empty_file(verify, record):
    requests, results = record
    assert verify(requests, []).exit_code == 2
    assert verify([], []).exit_code == 2
    done = verify([], results)
    assert (done.exit_code, done.stdout.count("NO REQUEST")) == (1, 9)


def test_bad_lines_are_named_by_number(verify, record):
    requests, results = record
    two_verdicts = '{"result": "PASS", ' + json.dumps(results[0])[1:]
    done = verify([*requests, "", "{"], [two_verdicts, *results[1:], '{"kind', "[]", requests[0]])
    assert done.exit_code == 2
    places = [line.split(": ")[1] for line in done.stderr.splitlines()]
    assert places == [*(f"results.jsonl:{n}" for n in (1, 10, 11, 12)), "requests.jsonl:11"]
    assert 'the key "result" is repeated' in done.stderr


def test_forged_text_cannot_act_on_the_terminal(verify, record):
    requests, results = record
    results[0]["\x1b[2J\n9 results"] = 2**64 - 1
    results[1] = {"evaluation_hash": {}, "kind": [], "request_id": "\u202e", "source_id": 5}
    done = verify(requests, results)
    assert "7 verified, 1 altered, 1 with no" in done.stdout
    assert all(line.isprintable() for line in done.stdout.split("\n"))


def test_the_output_of_evaluate_verifies_with_its_rejections(verify, record):
    requests = [*(request(1) for request in REQUESTS.values()), {"kind": "judge"}, "{"]
    results = evaluated(requests)
    assert verify(requests, results).stdout == "5 results: 5 verified\n"
    assert verify(record[0], evaluated(record[0])).exit_code == 0

    results[0]["request_id"] = "claimed"
    requests[2]["piece"] = "another piece"
    results[3]["message"] = "fine"
    assert fields(verify(requests, results)) == ["request_id", "evaluation_hash", "id", "message"]


def test_snapshots_verify_with_the_options_that_evaluate_had(verify, tmp_path):
    policies = save(tmp_path / "policies.yml", "policies: [{name: a, policy_type: security_path}]")
    snapshots = [judge_request(n)["fact_snapshot"] for n in range(2)]
    results = evaluated(snapshots, "--policies", policies)
    assert verify(snapshots, results, "--policies", policies).exit_code == 0
    assert verify(snapshots, results).exit_code == 1


def test_results_of_submitted_files_verify_but_for_the_ids_that_they_got_then(verify):
    _, results = recorded(("judge", 0, judge_request(request_id="given-by-submit")))
    done = verify([judge_request()], results)
    assert done.exit_code == 0
    assert "source_id is not checked: 1" in done.stdout
    assert fields(verify([judge_request(request_id="own")], results)) == ["request_id"]


def test_many_batches_keep_their_places(verify):
    requests, results = recorded(*(("judge", n, judge_request(n)) for n in range(600)))
    results[555]["result"] = "PASS"
    done = verify(requests, results)
    assert "results.jsonl:556  against requests.jsonl:556" in done.stdout
    assert "599 verified" in done.stdout

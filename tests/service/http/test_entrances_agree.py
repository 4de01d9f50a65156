"""HTTP, the stream and the command line give the same answer, byte for byte, but for its stamp."""

import json

from tests.support.commands import ROOT, deemster, json_lines
from tests.support.http import serving
from tests.support.requests import REQUESTS, example, unstamped

EXAMPLES = ROOT / "examples" / "scoring"
STANDARDS = ("--thresholds", EXAMPLES / "thresholds.yaml", "--banks", EXAMPLES / "banks")
REJECTED = [{"piece": "", "trace": {"curve_after": ["high"]}}, {"fact_snapshot": {}}]


def spelt(answers):
    return [json.dumps(unstamped(answer)) for answer in answers]


def test_every_entrance_gives_the_same_answer(queue):
    queue.worker()
    client = queue.client()
    requests = [*map(example, REQUESTS), *(make(3) for make in REQUESTS.values()), *REJECTED]
    piece, trace = EXAMPLES / "ferry.ru.txt", EXAMPLES / "ferry.ru.trace.json"
    body = {"piece": piece.read_text(encoding="utf-8"), "trace": json.loads(trace.read_bytes())}
    with serving(*STANDARDS) as server:
        over_http = [server.client.post("/v1/evaluations", json=sent) for sent in requests]
        alone = server.client.post("/evaluate", json=body).json()["data"]
        batch = server.client.post("/evaluate/batch", json=[{"id": "a", **body}]).json()["data"]

    lines = "\n".join(map(json.dumps, requests))
    by_command = json_lines(deemster("evaluate", "-", "--format=json", stdin=lines).stdout)
    assert [answer["kind"] for answer in by_command] == [*REQUESTS, *REQUESTS, "scoring", "judge"]
    assert [response.status_code for response in over_http] == [200] * 6 + [422] * 2
    assert spelt(response.json() for response in over_http) == spelt(by_command)
    assert spelt(client.ask(sent, timeout=60) for sent in requests) == spelt(by_command)

    from_files = (piece, "--trace", trace, *STANDARDS, "--format=json")
    evaluated = json.loads(deemster("evaluate", *from_files).stdout)
    submitted = json.loads(queue.run("submit", "--wait", *from_files).stdout)
    assert evaluated["pass"] is True
    assert spelt([alone, batch["results"][0]["result"], submitted]) == spelt([evaluated]) * 3

import json

from tests.support.commands import deemster, json_lines
from tests.support.requests import judge_request


def test_the_demo_answers_the_given_files_and_cleans_up(tmp_path):
    stdin = json.dumps(judge_request()) + '\n{"fact_snapshot": 1}'
    # The user's own queue must play no part.
    variables = {"TMPDIR": tmp_path, "DEEMSTER_PARTITIONS": 3, "DEEMSTER_PREFIX": "theirs"}
    done = deemster("demo", "-", "--format", "json", stdin=stdin, env=variables)
    result, rejection = json_lines(done.stdout)
    assert (result["result"], rejection["code"], done.returncode) == ("BLOCK", "invalid_request", 0)
    assert list(tmp_path.iterdir()) == []

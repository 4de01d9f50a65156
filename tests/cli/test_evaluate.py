import json
import os
import pty
import re
import subprocess

import pytest
import yaml
from click.testing import CliRunner

from deemster.cli.main import main
from tests.support.commands import DEEMSTER, deemster, environment, json_lines
from tests.support.requests import EXAMPLES, judge_request, unstamped

PASSING, BLOCKED = judge_request(1), judge_request(3)
LINE = json.dumps(PASSING)


def evaluate(*arguments, stdin=None):
    return CliRunner().invoke(
        main, ["evaluate", *map(str, arguments)], stdin, catch_exceptions=False
    )


def on_a_terminal(*arguments, **variables):

    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*DEEMSTER, *map(str, arguments)],
        stdout=theirs,
        stderr=theirs,
        env=environment(**variables),
    )
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
    except OSError:  # Linux's way to say that the other end is closed
        pass
    process.wait()
    os.close(ours)
    return shown.decode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pretty.json", json.dumps(PASSING, indent="\t").encode()),
        (
            "bom-crlf.json",
            b"\xef\xbb\xbf" + json.dumps(PASSING, indent=2).replace("\n", "\r\n").encode(),
        ),
        ("powershell.json", json.dumps(PASSING, indent=2).encode("utf-16")),
        ("blank-lines.jsonl", f"\n{LINE}\r\n\n".encode()),
        ("request.YAML", f"# a comment\n---\n{yaml.dump(PASSING)}---\n".encode()),
        ("no-suffix", yaml.dump(PASSING).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_request_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    expected = unstamped(json.loads(evaluate("-", "--format", "json", stdin=LINE).stdout))
    for done in (
        evaluate(tmp_path / name, "--format", "json"),
        evaluate("-", "--format", "json", stdin=content),
    ):
        assert (done.exit_code, [*map(unstamped, json_lines(done.stdout))]) == (0, [expected])


def test_one_line_per_request_in_order_and_the_highest_status():
    stdin = "\n".join(["{oops", json.dumps(BLOCKED), LINE])
    done = evaluate("-", "--format", "json", stdin=stdin)
    said = [answer.get("result") or answer["code"] for answer in json_lines(done.stdout)]
    assert (said, done.exit_code) == (["invalid_json", "BLOCK", "PASS"], 2)
    assert "REJECTED  invalid_json  <stdin>:1" in evaluate("-", stdin=stdin).stdout
    assert evaluate("-", stdin=json.dumps(BLOCKED)).exit_code == 1


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (None, "bad.yaml: cannot be read: No such file"),
        (b"# nothing\n", "bad.yaml: is empty"),
        (b"a: 1\nb: [\n", "bad.yaml:3: is not valid YAML"),
        (b"a: 1\nb: 2\na: 3\n", 'bad.yaml:3: the key "a" is repeated'),
        (b"a: 1\nb: caf\xe9\n", "bad.yaml:2: is not UTF-8"),
        (b"a:\n  b: 1e99\n", "bad.yaml:2: a.b: found a number"),
        (b"a: &a [*a]\n", "is nested deeper than 64"),
        (b"a: &a {<<: *a}\n", "is nested deeper than 64"),
    ],
)
def test_a_bad_file_is_named_and_the_others_are_still_answered(tmp_path, content, said):
    if content is not None:
        (tmp_path / "bad.yaml").write_bytes(content)
    done = evaluate(tmp_path / "bad.yaml", "-", stdin=LINE)
    assert (done.exit_code, said in done.stderr, done.stdout[:4]) == (2, True, "PASS"), done.stderr


def test_a_users_text_cannot_act_on_the_terminal():
    request = judge_request(3)
    request["fact_snapshot"]["data"]["changes"]["files"][0]["path"] = "auth/\x1b[2J\x9b\nPASS\u202e"
    request["applied_policies"][0]["name"] = "name\rPASS"
    output = CliRunner().invoke(main, ["evaluate", "-"], json.dumps(request), color=True).stdout
    assert not any(text in output for text in ("\x1b[2J", "\x9b", "\nPASS", "\r", "\u202e"))
    assert r"name\rPASS" in output


def test_colour_on_a_terminal_unless_no_color_is_set():
    assert "\x1b[31m" in on_a_terminal("evaluate", EXAMPLES / "judge.json", NO_COLOR="")
    assert "\x1b[" not in on_a_terminal("evaluate", EXAMPLES / "judge.json", NO_COLOR="1")


def test_a_long_submission_shows_progress(queue, tmp_path):
    (tmp_path / "many.jsonl").write_text(f"{LINE}\n" * 1000)
    shown = on_a_terminal("submit", tmp_path / "many.jsonl", **queue.variables())
    assert "-] Submitting: 1 of 1,000" in shown
    assert "Published 1000 requests." in shown


def test_version_and_shell_completion():
    assert deemster("--version").stdout.startswith("deemster 1.")
    words = {"COMP_WORDS": "deemster evaluate --pol", "COMP_CWORD": 2}
    assert (
        deemster(env={"_DEEMSTER_COMPLETE": "bash_complete", **words}).stdout
        == "plain,--policies\n"
    )


def test_a_path_that_cannot_be_examined_is_named():
    done = deemster("vectors", "x" * 300)
    assert done.returncode == 2
    assert re.search("xxx: (cannot be read: )?File name too long", done.stderr)

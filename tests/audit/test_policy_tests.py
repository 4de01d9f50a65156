from xml.etree import ElementTree

import pytest

from tests.support.commands import ROOT
from tests.support.repositories import refusal, run, save

POLICIES = """
policies:
  - {name: Auth, policy_type: security_path}
  - {name: Size, level: ADVISORY, policy_type: pr_size, parameters: {max_files: 5}}
"""
TESTS = """\
policies: policies.yml
tests:
  - name: Blocks
    facts: {changes: {files: [{path: auth/a.py}]}}
    expect: {result: BLOCK, verdicts: {Auth: FAIL}}
"""
MISTAKEN = """\
  - name: "<Wrong> \\e[2J"
    facts: {changes: {files: [{path: auth/a.py}]}}
    expect: {result: pass, verdicts: {Auth: PASS, Size: FAIL}}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "gate/policies.yml", POLICIES)
    return tmp_path / "gate"


def test_the_examples_pass_and_make_every_policy_fail():
    done = run("policy", "test", ROOT / "examples" / "policy-tests")
    assert (done.exit_code, done.output) == (0, "4 tests: 4 passed, 0 failed\n")


def test_each_mismatch_is_shown_with_its_reason(folder):
    save(folder / "tests.yml", TESTS + MISTAKEN)
    done = run("policy", "test", "gate")
    assert done.exit_code == 1
    assert [line for line in done.stdout.splitlines() if not line.startswith("    ")] == [
        "FAIL  <Wrong> \\x1b[2J  gate/tests.yml:6",
        "  result: expected PASS, found BLOCK",
        "  Auth: expected PASS, found FAIL",
        "  Size: expected FAIL, found PASS",
        "No test makes these policies of gate/policies.yml fail:",
        "  Size",
        "2 tests: 1 passed, 1 failed",
    ]
    assert done.stdout.count("auth/a.py") == 2


def test_failures_count_over_files_and_unknown_is_not_one(folder):
    slip = "policies: ../policies.yml\ntests: [{name: a, facts: {%s}, expect: {result: BLOCK}}]"
    save(folder / "more/size.yml", slip % "chnages: {total_files: 9}")
    save(folder / "tests.yml", TESTS)
    done = run("policy", "test", "gate")
    assert (done.exit_code, "fail:\n  Size\n" in done.stdout) == (0, True)
    assert (
        'size.yml:2: tests[0].facts.chnages: is not a fact; did you mean "changes"' in done.stderr
    )
    save(folder / "more/size.yml", slip % "changes: {total_files: 9}")
    assert run("policy", "test", "gate").output == "2 tests: 2 passed, 0 failed\n"


def test_facts_and_policies_may_come_from_elsewhere(folder):
    save(folder / "pr.json", {"id": "s", "data": {"changes": {"files": [{"path": "auth/a"}]}}})
    save(folder / "tests.yml", "tests: [{name: 404, facts: pr.json, expect: {result: BLOCK}}]")
    assert "names no policy file" in run("policy", "test", "gate").stderr
    save(folder.parent / ".deemster.yml", "policies: []")
    assert run("policy", "test", "gate").exit_code == 1
    assert run("policy", "test", "gate", "--policies", "gate/policies.yml").exit_code == 0


def test_junit_has_passes_failures_errors_and_untested_policies(folder):
    save(folder / "tests.yml", TESTS + MISTAKEN)
    save(folder / "broken.yml", "tests: [")
    done = run("policy", "test", "gate", "--format", "junit")
    root = ElementTree.fromstring(done.stdout_bytes)
    assert done.exit_code == 2
    assert {case.get("name"): [c.tag for c in case] for case in root.iter("testcase")} == {
        "gate/broken.yml": ["error"],
        "Blocks": [],
        "<Wrong> \\x1b[2J": ["failure"],
        "Size": ["skipped"],
    }


@pytest.mark.parametrize(
    ("right", "slip", "said"),
    [
        (
            "expect:",
            "expects:",
            'tests.yml:5: tests[0].expects: is not known; did you mean "expect"',
        ),
        ("verdicts:", "verdict:", "tests.yml:5: tests[0].expect.verdict: is not known"),
        ("{result: BLOCK, verdicts: {Auth: FAIL}}", "{}", "wanted result, verdicts or both"),
        ("{Auth: FAIL}", "{}", "wanted a verdict under each policy's name"),
        ("Auth: FAIL", "Auht: FAIL", 'is not a policy of gate/policies.yml, which has "Auth"'),
        ("Auth: FAIL", "Auth: BLOCK", "wanted PASS, FAIL, SKIPPED or UNKNOWN"),
        ("result: BLOCK", "result: ", "found null, wanted PASS, WARN or BLOCK"),
        ("auth/a.py", "7", "tests.yml:4: tests[0].facts.changes.files[0].path: found 7"),
        ("{changes: {files: [{path: auth/a.py}]}}", "gone.json", "tests.yml:4: tests[0].facts"),
        ("tests:", "tsets:", "tests.yml:2: tsets: is not known"),
        ("policies.yml", "gone.yml", "gate/gone.yml: cannot be read"),
    ],
)
def test_a_slip_is_an_error_with_its_line(folder, right, slip, said):
    save(folder / "tests.yml", TESTS.replace(right, slip))
    done = run("policy", "test", "gate")
    assert done.exit_code == 2
    assert said in done.stderr


def test_no_tests_is_no_success():
    assert "Found no tests in gate" in refusal("policy", "test", "gate")


def test_facts_that_were_written_as_a_long_text_are_named_with_their_line(folder):
    save(folder / "tests.yml", TESTS.replace("facts: ", "facts: |\n      " + "x" * 300))
    assert "tests.yml:4: tests[0].facts: found" in run("policy", "test", "gate").stderr


def test_a_policy_file_that_links_to_itself_cannot_be_read(folder):
    (folder / "loop.yml").symlink_to("loop.yml")
    said = refusal("policy", "test", "gate", "--policies", "gate/loop.yml")
    assert "gate/loop.yml: cannot be read" in said

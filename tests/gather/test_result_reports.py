import json

import pytest

from deemster.files import text_stream
from tests.support.repositories import refusal, save, snapshot

JUNIT = """
<?xml version="1.0" encoding="ISO-8859-1"?>
<testsuites tests="99"><testsuite><testsuite>
  <testcase name="caf\xe9"><system-out>\x1b[31m&#27;&#x1B; &lt;failure/&gt;</system-out></testcase>
  <testcase name="flaky"><flakyFailure/></testcase>
</testsuite>
  <testcase name="twice"><failure/><error/></testcase>
  <testcase name="teardown"><error/><skipped/></testcase>
  <testcase name="later"><skipped/></testcase>
  <testcase name="DISABLED_old" status="notrun"/>
</testsuite></testsuites>
""".encode("latin-1")


@pytest.mark.parametrize("chunk_bytes", [1000, *range(50, 56)])
def test_tests_are_counted_by_case(tmp_path, monkeypatch, chunk_bytes):
    monkeypatch.setattr(text_stream, "_CHUNK_BYTES", chunk_bytes)
    data = snapshot("--junit", save(tmp_path / "junit.xml", JUNIT))["data"]
    assert data == {"tests": {"total": 6, "failed": 2, "skipped": 2}}


def test_test_reports_add_up_but_each_counts_once(tmp_path):
    one = save(tmp_path / "one.xml", "<testsuite><testcase/></testsuite>")
    broken = save(tmp_path / "two.xml", "<testsuite><error>no database</error></testsuite>")
    data = snapshot("--junit", one, "--junit", broken, "--tests", f"{tmp_path}/./one.xml")["data"]
    assert data["tests"] == {"total": 2, "failed": 1, "skipped": 0}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<testsuite>\n<testcase/>", ":2: is cut short"),
        ("<coverage/>", ': is no report for --tests: it starts with "<coverage>'),
        ("3 passed", ': is no report for --tests: it starts with "3 passed"'),
        ('{"Action":"start"}\n{"Action":"ru', ":2: found"),
        ('{"Action":"run","Test":[]}', ":1: found"),
        ("<testsuite>&undeclared;</testsuite>", ":1: is not valid XML"),
    ],
)
def test_a_wrong_test_report_is_named(tmp_path, content, cause):
    assert f"bad.xml{cause}" in refusal("facts", "--junit", save(tmp_path / "bad.xml", content))


def counts(tmp_path, content):
    """The total, the failed and the skipped, and then False if the run did not finish."""
    return tuple(snapshot("--tests", save(tmp_path / "report", content))["data"]["tests"].values())


def suite(*cases, **attributes):
    return element("testsuite", *cases, **attributes)


def case(name, *children, **attributes):
    return element("testcase", *children, **{"classname": "cart", "name": name, **attributes})


def element(tag, *children, **attributes):
    written = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<{tag}{written}>{''.join(children)}</{tag}>"


def not_run(reason, classname="a"):
    return case("a", element("skipped", message=reason), classname=classname, status="notrun")


FAILURE = "<failure/>"
TODO = '<skipped type="todo"/>'
MAY_FAIL = '<skipped message="TEST_CASE tagged with !mayfail"/>'
DIALECTS = {
    "pytest, interrupted": (suite(case("a"), '<testcase time="0.0"/>'), (2, 1, 0, False)),
    "pytest, not collected": (
        suite(case("a", '<error message="collection failure"/>'), errors=1),
        (1, 1, 0, False),
    ),
    "jest, not loaded": (
        suite(case("a.js", "<error/>", classname="Test suite failed to run")),
        (1, 1, 0, False),
    ),
    "Bazel, interrupted": (suite(case("a", result="interrupted")), (1, 1, 0, False)),
    "a failure in the count alone": (suite(case("a"), failures=1), (2, 1, 0)),
    "one more in the count": (suite(case("a", FAILURE), failures=1, errors=1), (2, 2, 0)),
    "in the count of the root": (element("testsuites", suite(case("a")), errors=1), (2, 1, 0)),
    "in two nested counts": (suite(suite(case("a"), failures=1), failures=1), (2, 1, 0)),
    "a count of assertions": (suite(case("a", FAILURE * 2), failures=2), (1, 1, 0)),
    "a count of flakes": (suite(case("a", "<flakyFailure/>"), failures=1), (1, 0, 0)),
    "no count": (suite(case("a"), failures="", errors="NaN"), (1, 0, 0)),
    "node, a parent that fails": (suite(case("a"), "<!-- fail 1 -->"), (2, 1, 0)),
    "node, a total that comes first": (suite("<!-- fail 1 -->", case("a")), (2, 1, 0)),
    "node, no failure": (suite(case("a"), "<!-- fail 0 --><!-- pass 1 -->"), (1, 0, 0)),
    "CTest, no program": (suite(not_run("Unable to find executable")), (1, 1, 0)),
    "CTest, no file": (suite(not_run("Required Files Missing")), (1, 1, 0)),
    "CTest, skipped": (suite(not_run("SKIP_RETURN_CODE=77")), (1, 0, 1)),
    "another tool, skipped": (suite(not_run("No GPU", classname="cart")), (1, 0, 1)),
    "pytest, reruns": (suite(case("a"), case("b"), case("a"), tests=2), (2, 0, 0)),
    "pytest, reruns that fail": (suite(case("a") * 2, case("a", FAILURE), tests=1), (1, 1, 0)),
    "two tests of one name": (suite(case("a") * 2, tests=2), (2, 0, 0)),
    "a count that is too low": (suite(case("a"), case("b"), tests=1), (2, 0, 0)),
    "GoogleTest, skipped": (suite(case("a", status="run", result="skipped")), (1, 0, 1)),
    "GoogleTest, passed": (suite(case("a", status="run", result="completed")), (1, 0, 0)),
    "node, todo": (suite(case("a", TODO, FAILURE), failures=1), (1, 0, 1)),
    "Catch2, may fail": (suite(case("a", MAY_FAIL, FAILURE), failures=0), (1, 0, 1)),
    "Catch2, fails too": (suite(case("a", MAY_FAIL, FAILURE), failures=1), (2, 1, 1)),
    "skipped, then broken": (suite(case("a", '<skipped type="skipped"/>', FAILURE)), (1, 1, 0)),
}


@pytest.mark.parametrize(("content", "expected"), DIALECTS.values(), ids=DIALECTS)
def test_junit_dialects(tmp_path, content, expected):
    assert counts(tmp_path, content) == expected


def test_one_unfinished_run_leaves_the_tests_unfinished(tmp_path):
    cut = save(tmp_path / "cut", DIALECTS["pytest, interrupted"][0])
    data = snapshot("--tests", cut, "--tests", save(tmp_path / "whole", suite(case("a"))))["data"]
    assert data["tests"] == {"total": 3, "failed": 1, "skipped": 0, "finished": False}


def trx(*results, outcome="Completed", summary=""):
    parts = element("Results", *results), element("ResultSummary", summary, outcome=outcome)
    return element("TestRun", *parts, xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest")


def result(outcome, *rows):
    return element("UnitTestResult", element("InnerResults", *rows), outcome=outcome)


def run_error(text):
    return element("RunInfos", element("RunInfo", element("Text", text), outcome="Error"))


PASSED, FAILED = result("Passed"), result("Failed")
TRX = {
    "passed": (trx(PASSED, result("NotExecuted")), (2, 0, 1)),
    "empty": (trx(), (0, 0, 0)),
    "failed": (
        trx(FAILED, outcome="Failed", summary='<Counters failed="1"/>' + run_error("A [FAIL]")),
        (1, 1, 0),
    ),
    "other outcomes": (trx(result("Timeout"), result("New"), "<UnitTestResult/>"), (3, 3, 0)),
    "rows": (trx(result("Failed", PASSED, FAILED), summary='<Counters failed="2"/>'), (2, 1, 0)),
    "failed around its rows": (trx(result("Failed", PASSED)), (2, 1, 0)),
    "failed in the summary alone": (trx(PASSED, outcome="Failed"), (2, 1, 0)),
    "failed in the counters alone": (trx(PASSED, summary='<Counters error="1"/>'), (2, 1, 0)),
    "aborted": (trx(PASSED, outcome="Aborted"), (2, 1, 0, False)),
    "crashed": (
        trx(FAILED, outcome="Failed", summary=run_error("The active test run was aborted.")),
        (1, 1, 0, False),
    ),
}


@pytest.mark.parametrize(("content", "expected"), TRX.values(), ids=TRX)
def test_trx(tmp_path, content, expected):
    assert counts(tmp_path, content) == expected


def go(steps, package="shop"):
    """Each step is an action, then perhaps a test."""
    events = (
        dict(zip(("Action", "Test"), step.split(), strict=False)) for step in steps.split(",")
    )
    return "".join(json.dumps({"Package": package, **event}) + "\n" for event in events)


GOOD = go("start, run A, pass A, pass", "good")
PANIC = '{"Action":"output","Package":"shop","Output":"panic: 1"}\n'
GO = {
    "subtests": (go("run A, run A/x, run A/y, pass A/x, skip A/y, pass A, pass"), (3, 0, 1)),
    "one name in two packages": (GOOD + go("run A, fail A, fail"), (2, 1, 0)),
    "-count": (go("run A, fail A, run A, pass A, fail"), (1, 1, 0)),
    "no tests": (go("start, skip"), (0, 0, 0)),
    "a benchmark": (go("run A, pass A, run BenchmarkA, pass"), (1, 0, 0)),
    "standard error": (f"go: downloading example.com/a v1.0.0\n{GOOD}", (1, 0, 0)),
    "JSON around an event": (f"{GOOD}[1\n{go('fail B')}2]\n1,2,3\n", (2, 1, 0, False)),
    "TestMain fails": (go("run A, pass A, fail"), (2, 1, 0)),
    "a time-out": (go("run A, pass A, run B, fail"), (2, 1, 0, False)),
    "a panic": (go("run A") + PANIC + go("fail A, fail"), (1, 1, 0, False)),
    "a panic that is only printed": (go("run A") + PANIC + go("pass A, pass"), (1, 0, 0)),
    "killed": (GOOD + go("start, run A, pass A"), (3, 1, 0, False)),
    "not built": (GOOD + '{"Action":"build-fail"}\n' + go("start, fail"), (2, 1, 0, False)),
    "not built, before 1.24": (f"FAIL\tshop [build failed]\n{GOOD}", (2, 1, 0, False)),
}


@pytest.mark.parametrize(("content", "expected"), GO.values(), ids=GO)
def test_go_test(tmp_path, content, expected):
    assert counts(tmp_path, content) == expected

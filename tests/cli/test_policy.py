import json

from click.testing import CliRunner

from deemster.cli.main import main
from deemster.engine.judge.checkers import CHECKERS
from tests.support.commands import deemster

POLICIES = """\
- name: Small
  policy_type: pr_size
  parameters: {max_files: 2}
- name: Reviewed
  policy_type: approvals
  level: ADVISORY
- name: Docs
  policy_type: tests
  parameters: {when: {pr_size: {max_files: 1}}}
"""


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def test_lint_goes_through_every_file_and_exits_2(tmp_path):
    good, bad, absent = (tmp_path / name for name in ("good.yml", "bad.yml", "absent.yml"))
    good.write_text(POLICIES)
    bad.write_text(POLICIES.replace("max_files: 2", '"max_file\\e": 2'))
    done = run("policy", "lint", absent, bad, good)
    assert done.exit_code == 2
    assert done.output.splitlines() == [
        f"{absent}: cannot be read: No such file or directory",
        rf"{bad}:3: [0].parameters.max_file\x1b: is not a parameter of pr_size; "
        'did you mean "max_files"?',
        f"{good}: 3 policies, no mistakes",
    ]
    assert run("policy", "lint", "-", stdin=POLICIES).exit_code == 0


def test_list_shows_every_checker_and_parameter():
    blocks = run("policy", "list").output.split("\n\n")
    assert [block.split("\n")[0] for block in blocks] == list(CHECKERS)
    for block, checker in zip(blocks, CHECKERS.values(), strict=True):
        assert [name for name in checker.parameter_names() if name not in block] == []


def test_list_takes_names():
    assert list(json.loads(run("policy", "list", "tests", "--format", "json").output)) == ["tests"]
    done = run("policy", "list", "lables")
    assert done.exit_code == 2
    assert 'did you mean "labels"?' in done.output


def test_piped_policies_serve_several_snapshots(tmp_path):
    for name, total in (("a", 3), ("b", 2)):
        snapshot = {"id": name, "data": {"changes": {"total_files": total}}}
        (tmp_path / f"{name}.json").write_text(json.dumps(snapshot))
    done = deemster("evaluate", "a.json", "b.json", "--policies", "-", stdin=POLICIES, cwd=tmp_path)
    first, second = done.stdout.split("\n\n")
    assert done.returncode == 1
    assert second.startswith("WARN  b")
    assert first.splitlines()[:-1] == [
        "BLOCK  a  a.json:1",
        "  FAIL     Small  (pr_size, MANDATORY, BLOCK)",
        "           3 files changed; the limit is 2.",
        "             fact    changes.total_files",
        "             remedy  Move 1 file or more to another pull request.",
        "  UNKNOWN  Reviewed  (approvals, ADVISORY, BLOCK)",
        "           The snapshot does not have reviews.",
        "             fact    reviews",
        "             remedy  Send a snapshot that has reviews.",
        "  SKIPPED  Docs  (tests, MANDATORY, BLOCK)",
        '           The "when" condition does not hold. 3 files changed; the limit is 1.',
    ]

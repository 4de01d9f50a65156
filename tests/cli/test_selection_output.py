import json
from importlib.resources import files
from xml.etree import ElementTree

from click.testing import CliRunner

from deemster.cli.main import main
from tests.support.commands import ROOT, deemster

EXAMPLES = ROOT / "examples" / "selection"


def evaluate(name, *options, weight="1"):
    request = {
        "compiledRequest": {"softTerms": [{"key": "q", "weight": weight}]},
        "candidates": [{"id": name, "softTerms": {"q": "0.5"}}],
    }
    return CliRunner().invoke(main, ["evaluate", "-", *options], input=json.dumps(request))


def test_stage_b_files_in_and_a_stage_b_result_out():
    arguments = ["request.cdx", "--candidates", "candidates.cdx", "--format", "cdx"]
    done = deemster("evaluate", *arguments, cwd=EXAMPLES)
    root = ElementTree.fromstring(done.stdout)
    assert (done.returncode, root.tag) == (0, "StageBResult")
    assert root.attrib == {
        "id": "article-layout",
        "status": "ok",
        "selectedCandidate": "two-columns",
        "selectedScore": "0.9",
    }
    assert [(child.tag, *child.attrib.values()) for child in root] == [
        ("AppliedRelaxation", "1", "dropTerm", "low")
    ]


def test_a_failure_is_a_stage_b_result_too():
    done = evaluate("a", "--format", "cdx", weight="0")
    root = ElementTree.fromstring(done.stdout)
    assert (done.exit_code, root.get("status"), root.get("error")) == (
        1,
        "error",
        "EVALUATION_ERROR",
    )
    assert root.get("selectedCandidate") is None


def test_an_id_stays_text_in_xml():
    name = '"/><b>&amp;\n\t\x9b\u202eé😀'
    done = evaluate(name + "\x1b", "--format", "cdx")
    assert done.stdout.strip().isprintable()
    assert ElementTree.fromstring(done.stdout).get("selectedCandidate") == name + r"\x1b"


def test_what_has_no_stage_b_form_goes_to_standard_error():
    rejected = evaluate("a", "--format", "cdx", weight="1e999")
    judge = str(files("deemster") / "examples" / "judge.json")
    other = CliRunner().invoke(main, ["evaluate", judge, "--format", "cdx"])
    assert [(done.exit_code, done.stdout) for done in (rejected, other)] == [(2, "")] * 2
    assert "limit_exceeded" in rejected.stderr
    assert "for selections only" in other.stderr


def test_text_has_a_sentence_a_line_whatever_an_id_holds():
    assert evaluate('a". b\n\x9b').stdout.splitlines()[:-1] == [
        r'OK  a". b\n\x9b  <stdin>:1',
        r'  "a\". b\n\x9b" wins with 0.5.',
        "  There is no runner-up.",
        "  Feasible: 1 of 1 candidate.",
        "  Nothing was relaxed.",
    ]

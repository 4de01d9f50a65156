import json
from html.parser import HTMLParser

import pytest

from tests.audit.browser import chromium
from tests.support.repositories import run, save
from tests.support.requests import judge_request

MARKUP = '"></option></td></script><img src=x onerror="document.title=1"> $rows &amp;'
SHOWN = """
return [...document.querySelectorAll("#changed tbody tr")]
  .filter((row) => row.offsetHeight).map((row) => row.cells[3].textContent)
"""


@pytest.fixture
def page(tmp_path):
    sevens = {"policy_type": "security_path", "parameters": {"security_paths": ["*7.py"]}}
    reviewed = {"policy_type": "approvals", "level": "ADVISORY", "parameters": {"min": 1}}
    policies = save(
        tmp_path / "<b>.json", [{"name": MARKUP, **sevens}, {"name": "Two", **reviewed}]
    )
    requests = list(map(judge_request, range(30)))
    requests[17]["fact_snapshot"]["data"] = {
        "pull_request": {"title": MARKUP},
        "changes": {"files": [{"path": f"{MARKUP}7.py"}]},
    }
    record = save(tmp_path / "<i>.jsonl", "\n".join(map(json.dumps, requests)))
    done = run("whatif", "--policies", policies, record, "--html", tmp_path / "page.html")
    assert done.exit_code == 0, done.stderr
    return tmp_path / "page.html"


def test_the_page_refers_to_nothing_and_holds_no_markup_of_a_users(page):
    tags, attributes = [], set()

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.append(tag)
            attributes.update(name for name, _ in attrs)

    Parser().feed(text := page.read_text())
    assert tags.count("script") == 1
    assert {"img", "link", "b", "i"}.isdisjoint(tags)
    assert {"src", "href", "onerror"}.isdisjoint(attributes)
    assert "url(" not in text
    assert "30 of 30 snapshots would change" in text


def test_a_table_that_is_cut_says_so(tmp_path):
    policies = save(tmp_path / "none.yml", "policies: []")
    record = save(tmp_path / "many.jsonl", (json.dumps(judge_request(0)) + "\n") * 1001)
    run("whatif", "--policies", policies, record, "--html", tmp_path / "page.html")
    assert "Of 1,001 rows, the first 1,000" in (tmp_path / "page.html").read_text()


@pytest.mark.slow
def test_the_page_draws_and_filters_in_a_browser(page):
    with chromium() as browser:
        browser.open(page)
        widths = browser.script(
            "return [...document.querySelectorAll('.change rect')].map((r) => r.getBBox().width)"
        )
        assert [round(18 * width / max(widths)) for width in widths] == [2, 18, 10]
        assert len(browser.script(SHOWN)) == 30

        browser.click("#transition option:nth-child(4)")
        assert browser.script(SHOWN) == [f"example/shop#{n}" for n in range(0, 30, 3)]
        browser.click("#transition option")
        browser.click("#policy option:nth-child(2)")
        assert browser.script(SHOWN) == ["example/shop#7", f"example/shop#17 {MARKUP}"]
        browser.type("#text", "SHOP#7")
        assert browser.script(SHOWN) == ["example/shop#7"]
        assert browser.script("return document.getElementById('shown').value") == "1 of 30 rows"
        browser.click("#verdict option:nth-child(3)")
        assert browser.script(SHOWN) == []

        assert browser.script("return document.title") == "30 of 30 snapshots would change"
        assert browser.script("return performance.getEntriesByType('resource')") == []
        assert browser.complaints() == []

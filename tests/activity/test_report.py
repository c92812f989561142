import html
import json
import re
from html.parser import HTMLParser

import pytest

from tests.activity.support import ago, answer, read, record

HOSTILE = "<img src=x onerror=alert(1)>\"'&amp;<script>alert(1)<\\script>"
TOKEN = "ghp_" + "a1" * 18
# Shows the report at a given width, and writes down what the browser made of it.
FRAME = """<iframe src="report.html" style="width: {width}px; border: 0" onload="
  const page = this.contentDocument, style = this.contentWindow.getComputedStyle(page.body);
  page.querySelectorAll('details').forEach(details => details.open = true);
  document.body.textContent = JSON.stringify({{
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    requests: this.contentWindow.performance.getEntriesByType('resource').length,
    colours: [style.backgroundColor, style.color].map(colour => Number(colour.match(/\\d+/)[0])),
    text: page.body.innerText,
  }})"></iframe>"""


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@pytest.fixture
def page(machine):
    machine.tt("install", "--yes")
    machine.write("project/docs/never.md", "text\n")
    machine.write("project/.claude/agents/idle.md", "---\nname: idle-persona\n---\n")
    machine.tt("note", "--title", "<b>Bold</b> claim", stdin="Body.")
    record(machine, read("docs/a.md"), host="claude-code", at=ago(days=400))
    record(machine, read(HOSTILE), read(f"{TOKEN}.md"), read("deep/" * 50 + "long" * 60), read("caf\udce9"))
    record(machine, {"kind": "skill", "name": HOSTILE}, {"kind": "command", "outcome": "unknown"})
    answer(machine, "report", "--output", machine.home / "report.html")
    return (machine.home / "report.html").read_text(encoding="utf-8")


def test_the_page_needs_nothing_else_and_names_stay_text(machine, page):
    elements = Elements(page).found
    assert {tag for tag, _ in elements}.isdisjoint({"script", "img", "iframe", "a"})
    assert [value for _, attributes in elements for name, value in attributes.items() if name in ("src", "href")] == [
        "data:,"
    ]
    assert not re.search(r"url\(|@import", page)
    assert html.escape(HOSTILE) in page
    assert TOKEN not in page
    assert str(machine.home) not in page


@pytest.mark.parametrize(("width", "is_dark"), [(320, True), (1200, False)])
def test_it_reads_well_in_a_browser(machine, page, width, is_dark):
    machine.require("chromium")
    frame = machine.write("home/frame.html", FRAME.format(width=width))
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
    flags += ["--allow-file-access-from-files", f"--blink-settings=preferredColorScheme={int(not is_dark)}"]
    dom = machine.run("chromium", *flags, frame.as_uri()).stdout
    seen = json.loads(html.unescape(dom.partition("<body>")[2].partition("</body>")[0]))
    assert (seen["overflow"], seen["requests"]) == (0, 0)
    background, ink = seen["colours"]
    assert (background < 60 and ink > 200) if is_dark else (background > 200 and ink < 60)
    for words in (HOSTILE, "<b>Bold</b> claim", "docs/never.md", "idle-persona", "never used", "never reviewed"):
        assert words in seen["text"]


@pytest.mark.parametrize("off", [["skill"], None])
def test_it_claims_nothing_about_what_was_not_captured(machine, off):
    record(machine, {"kind": "prompt"}, off=off)
    assert ("No skill was used" in machine.tt("report", "-o", "-").stdout) == (not off)


def test_by_default_the_repository_gets_no_file(machine):
    path = answer(machine, "report")["path"].replace("~", str(machine.home), 1)
    assert path.startswith(str(machine.data))
    assert not machine.git("status", "--porcelain").stdout


def test_only_a_report_is_replaced(machine):
    for _ in range(2):
        answer(machine, "report", "-o", "out.html")
    refused = machine.tt("report", "-o", "docs/a.md")
    assert (refused.returncode, (machine.project / "docs/a.md").read_text()) == (1, "hello a\n")
    assert "cannot be written" in machine.tt("report", "-o", "missing/out.html").stderr


def test_a_wrong_clock_does_not_stretch_the_chart(machine):
    record(machine, read("a"), read("b", time="2999-01-01T00:00:00.000Z"))
    page = machine.tt("report", "-o", "-").stdout
    assert "Events per day (UTC). Every row has the same scale, up to 2." in page

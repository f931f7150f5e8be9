"""Makes output folders, and reads their reports as a reader would."""

import base64
import warnings
from html.parser import HTMLParser
from xml.etree import ElementTree

import harary
from harary.core.errors import HararyWarning
from harary.jobs import registry
from harary.report import write_report

ANALYSES = ["balance", "frustration", "match", "cluster"]
AWKWARD = [
    "<img src=x onerror=f()>",
    r"$\nosuch{x$",
    "</svg>&amp;",
    "{{ 7*7 }}",
    "名前",
    "bell\x07",
    "x" * 5000,
]


def analyse(source, folder, analyses, each=None, **options):
    """Run `analyses` into `folder`. `each` holds further options by analysis."""
    with warnings.catch_warnings(action="ignore", category=HararyWarning):
        for name in analyses:
            getattr(harary, name)(
                source, output=folder, device="cpu", **options, **(each or {}).get(name, {})
            )
    return folder


class Report(HTMLParser):
    """The report on `folder`: its text, and by title the rows of each table and the text of each chart."""

    def __init__(self, folder):
        super().__init__()
        self.text, self.tags, self.tables, self.charts = "", set(), {}, {}
        self.path = folder.parent / "report.html"
        with warnings.catch_warnings(action="error"):
            write_report(harary.load(folder), registry.ANALYSES.values(), self.path)
        self.feed(self.path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag in ("h3", "td"):
            self._start = len(self.text)
        elif tag == "tr":
            self._row = []
        elif tag == "img":
            svg = ElementTree.fromstring(base64.b64decode(dict(attributes)["src"].partition(",")[2]))
            self.charts[self._title] = [text.text for text in svg.findall(".//{*}text")]

    def handle_endtag(self, tag):
        if tag == "h3":
            self._title = self.text[self._start :]
        elif tag == "td":
            self._row.append(self.text[self._start :].strip())
        elif tag == "tr" and self._row:
            self.tables.setdefault(self._title, []).append(self._row)

    def handle_data(self, data):
        self.text += data

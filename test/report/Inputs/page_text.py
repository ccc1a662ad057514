"""Prints the text that a browser would show for a page, a block to a line.

Fails unless the page is well formed and has only the expected markup, none of
which can run a script or load a resource.
"""

import html.parser
import re
import sys

BLOCKS = set("h1 h2 h3 p tr div li figcaption text".split())
OTHERS = set(
    "html head title style body table th td a span code b section dl dt dd ul "
    "figure svg rect i".split()
)
ATTRIBUTES = set(
    "lang class id href role aria-label viewbox x y width height text-anchor "
    "style title".split()
)


class Page(html.parser.HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open: list[str] = []
        self.line = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "meta":
            assert self.open[-1] == "head"
            return
        assert tag in BLOCKS | OTHERS, tag
        for name, value in attrs:
            assert name in ATTRIBUTES, name
            assert name != "href" or str(value).startswith("#"), value
            assert name != "style" or re.fullmatch(r"width:[\d.]+%", str(value)), value
        self.open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        assert self.open.pop() == tag, tag
        if tag in BLOCKS:
            if self.line.strip():
                print(self.line.strip())
            self.line = ""
        elif tag in ("a", "dt", "span", "td", "th"):
            self.line += " "

    def handle_data(self, data: str) -> None:
        if "head" not in self.open:
            self.line += data


page = Page()
with open(sys.argv[1], encoding="utf-8") as file:
    page.feed(file.read())
assert not page.open, page.open

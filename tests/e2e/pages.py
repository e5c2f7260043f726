"""The manual's pages, and the code and the links in them."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

from harness import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "tests/released/README.md"])
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.S | re.M)


class Block(NamedTuple):
    page: Path
    line: int
    code: str


def blocks(language, pages=PAGES):
    texts = {page: page.read_text() for page in pages}
    return [
        Block(page, text.count("\n", 0, found.start(2)) + 1, textwrap.dedent(found[2]))
        for page, text in texts.items()
        for found in FENCED.finditer(text)
        if found[1] == language
    ]


def code_in(name, language):
    return [block.code for block in blocks(language, [ROOT / name])]


def prose(page):
    return FENCED.sub("", page.read_text())


def links(page):
    """Those that stay within the project."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    targets = re.findall(r'(?:\]\(|src=")([^)"]+)', text)
    return [target for target in targets if not re.match(r"https?://", target)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

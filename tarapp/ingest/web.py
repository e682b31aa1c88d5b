"""The text of a web page, or of an email's HTML body."""

import html
import re

from tarapp.domain.items import Extraction, Header, Kind, Problem
from tarapp.ingest import limits

_START = re.compile(
    r"\s*(<\?xml[^>]*>\s*|<!--.{0,2000}?-->\s*){0,9}<(!doctype\s+html|html|head|body|meta|title|div|table|p|h[1-6])[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_BLOCKS = (
    "p,div,br,tr,li,dt,dd,h1,h2,h3,h4,h5,h6,blockquote,pre,hr,table,ul,ol,section,article,header,footer,nav,aside,"
    "address,caption,figcaption,form,fieldset,legend,option,textarea,center,main,summary"
)
_TAG = re.compile(r"<(/?)([a-z][\w:-]*)(?:\s[^<>]*)?(?<!/)>", re.IGNORECASE)
_NEVER_NESTED = {"br", "hr", "img", "input", "meta", "link", "area", "col", "wbr", "p", "li", "dt", "dd", "option"}
_LINE, _CELL = "\ue000", "\ue001"  # private characters, which outlast the folding of white space


def is_html(name: str, text: str) -> bool:
    return _START.match(text) is not None or (name.lower().endswith((".htm", ".html", ".xhtml")) and "<" in text)


def nests_too_deep(markup: str) -> bool:
    """An HTML parser's time grows with the square of the depth, so the depth is estimated beforehand."""
    if markup.count("<") <= limits.HTML_DEPTH:
        return False
    depth = 0
    tables: list[int] = []  # the depth of each that is open
    for tag in _TAG.finditer(markup):
        closing, name = tag[1], tag[2].lower()
        if name in ("tr", "td", "th"):  # a cell closes whatever the last one left open
            depth = tables[-1] if tables else depth
        elif name == "table" and closing:
            depth = tables.pop() - 1 if tables else depth
        elif name not in _NEVER_NESTED:
            depth = max(0, depth - 1) if closing else depth + 1
            tables += [depth] * (name == "table")
        if depth > limits.HTML_DEPTH:
            return True
    return False


def read_html(markup: str) -> Extraction:
    from selectolax.lexbor import LexborHTMLParser

    if nests_too_deep(markup):
        text = " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", markup)).split())
        detail = f"Its HTML nests more than the limit of {limits.HTML_DEPTH:,} deep. Only its bare words were kept."
        return Extraction(Kind.WEB_PAGE, text, problem=Problem.TOO_LARGE, detail=detail)
    page = LexborHTMLParser(markup)
    title = page.css_first("title")
    header = Header(subject=" ".join(title.text().split()) if title else "")
    page.strip_tags(["script", "style", "head"], recursive=True)
    for node in page.css("pre"):
        node.replace_with(_LINE + node.text().replace("\n", _LINE) + _LINE)
    for node in page.css("td,th"):
        node.insert_after(_CELL)
    for node in page.css(_BLOCKS):
        if node.tag not in ("br", "tr", "li"):
            node.insert_before(_LINE)
        node.insert_after(_LINE)
    lines = " ".join(page.root.text().split() if page.root else ()).replace(_CELL, "\t").split(_LINE)
    return Extraction(Kind.WEB_PAGE, re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.strip, lines))).strip(), header)

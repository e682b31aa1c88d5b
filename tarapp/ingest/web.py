"""The text of a web page, or of an email's HTML body."""

import re

from tarapp.domain.items import Extraction, Header, Kind

_START = re.compile(
    r"\s*(<\?xml[^>]*>\s*|<!--.{0,2000}?-->\s*){0,9}<(!doctype\s+html|html|head|body|meta|title|div|table|p|h[1-6])[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_BLOCKS = (
    "p,div,br,tr,li,dt,dd,h1,h2,h3,h4,h5,h6,blockquote,pre,hr,table,ul,ol,section,article,header,footer,nav,aside,"
    "address,caption,figcaption,form,fieldset,legend,option,textarea,center,main,summary"
)
_LINE, _CELL = "\ue000", "\ue001"  # private characters, which outlast the folding of white space


def is_html(name: str, text: str) -> bool:
    return _START.match(text) is not None or (name.lower().endswith((".htm", ".html", ".xhtml")) and "<" in text)


def read_html(markup: str) -> Extraction:
    from selectolax.lexbor import LexborHTMLParser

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

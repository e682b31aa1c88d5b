"""A stranger's HTML, reduced to formatting that can load nothing, in parts that are quick to lay out."""

import colorsys
import re

import nh3

_INLINE = {"b", "strong", "i", "em", "u", "s", "sub", "sup", "code", "span", "font", "a", "del", "ins", "strike"}
_TABLE = {"table", "tr", "td", "th"}
_BLOCKS = {"p", "div", "blockquote", "pre", "ul", "ol", "li", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS |= {"header", "footer", "section", "article", "caption", "center", "address"}
_EMPTY = {"br", "hr", "img"}
_AS = {"del": "s", "strike": "s", "ins": "u", "a": "u", "span": "", "font": ""}
_AS |= dict.fromkeys(["header", "footer", "section", "article", "caption", "center", "address"], "div")
_ATTRIBUTES = {"*": {"style"}, "font": {"color"}, "td": {"colspan"}, "th": {"colspan"}, "ol": {"start"}}
_PIECE = re.compile(r'<(/?)(\w+)((?: [\w-]+="[^"]*")*)>|[^<]{1,2000}(?:(?<=\s)|(?![^<]))|[^<]{1,2000}')
_COLOUR = re.compile(r'[";\s]color(?:="|:)\s*(?:#(\w{6})|rgb\((\d+),\s*(\d+),\s*(\d+)\)|(\w+))', re.IGNORECASE)
_NAMED = {"red": 0.0, "maroon": 0.0, "orange": 0.08, "green": 0.33, "blue": 0.6, "purple": 0.8, "fuchsia": 0.85}
_PART = 16_000  # characters, with each tag counted as the work of several
_TAG_WEIGHT = {"td": 60, "th": 60}
_DEEPEST = 24


def safe_parts(html: str) -> list[str]:
    """No attribute is copied, and no tag that names a file or an address."""
    clean = nh3.clean(
        html,
        tags=_INLINE | _TABLE | _BLOCKS | _EMPTY,
        clean_content_tags={"script", "style", "title"},
        attributes=_ATTRIBUTES,
        link_rel=None,
    )
    pieces = list(_PIECE.finditer(clean))
    grids = _innermost_tables(pieces)
    parts, size = [], 0
    current: list[str] = []
    opened: list[tuple[str, str]] = []  # what opens and closes each
    tables: list[bool] = []
    for at, piece in enumerate(pieces):
        closing, tag = piece[1], piece[2]
        if size > _PART * (1 if tag in ("p", "tr", "div", "li", "br") and not closing else 1.5):
            parts.append("".join(current) + "".join(end for _, end in reversed(opened)))
            current, size = [start for start, _ in opened], 0
        if not tag:
            current.append(piece[0])
        elif tag in _EMPTY:
            current.append("" if tag == "img" else f"<{tag}>")
        elif closing:
            current.append(opened.pop()[1] if opened else "")
            del tables[len(tables) - (tag == "table") :]
        else:
            tables += [at in grids] if tag == "table" else []
            name = "div" if tag in _TABLE and not (tables and tables[-1]) else _AS.get(tag, tag)
            deepest = _DEEPEST * (2 if tag in _INLINE else 1)
            too_deep = name not in _TABLE and sum(bool(start) for start, _ in opened[:200]) > deepest
            too_deep |= len(opened) > 200
            opened.append(("", "" if tag in _INLINE else " ") if too_deep else _tags(name, piece[3]))
            current.append(opened[-1][0])
        size += _TAG_WEIGHT.get(tag, 8 * bool(current[-1])) if tag else len(piece[0])
    return [*parts, "".join(current)]


def _innermost_tables(pieces: list[re.Match[str]]) -> set[int]:
    """Those with data. The rest only lay out a newsletter, and Qt's time doubles with each level of them."""
    grids, start, cells, rows = set(), None, 0, 0
    for at, piece in enumerate(pieces):
        if piece[2] == "table":
            if piece[1] and start is not None and cells > rows:
                grids.add(start)
            start, cells, rows = None if piece[1] else at, 0, 0
        elif not piece[1]:
            cells, rows = cells + (piece[2] in ("td", "th")), rows + (piece[2] == "tr")
    return grids


def _tags(name: str, attributes: str) -> tuple[str, str]:
    number = re.search(r' (colspan|start)="(\d{1,2})"', attributes) if name in ("td", "th", "ol") else None
    start, end = (f"<{name}{number[0] if number else ''}>", f"</{name}>") if name else ("", "")
    if name not in ("table", "tr", "ul", "ol") and (colour := _colour(attributes)):
        return f'{start}<font color="{colour}">', f"</font>{end}"
    return start, end


def _colour(attributes: str) -> str:
    """“My answers are in red” must still make sense, so a hue is kept, at a shade that shows in either theme."""
    match = _COLOUR.search(attributes)
    if match is None:
        return ""
    if match[5]:
        hue = _NAMED.get(match[5].lower())
    else:
        try:
            levels = list(bytes.fromhex(match[1])) if match[1] else [min(int(n[:4]), 255) for n in match.group(2, 3, 4)]
        except ValueError:
            return ""
        hue = colorsys.rgb_to_hsv(*levels)[0] if max(levels) - min(levels) > 100 else None
    if hue is None:
        return ""
    shade = 0.36 if 0.1 < hue < 0.55 else 0.6 if 0.6 < hue < 0.8 else 0.52
    return "#" + bytes(round(level * 255) for level in colorsys.hls_to_rgb(hue, shade, 0.72)).hex()

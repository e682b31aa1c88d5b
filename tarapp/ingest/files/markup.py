"""XML inside files that strangers wrote: no entity is expanded and nothing is fetched."""

from typing import Any, TypeAlias

from lxml import etree

Element: TypeAlias = Any


def parse(data: bytes, recover: bool = False) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True, recover=recover
    )
    return etree.fromstring(data, parser)


def name_of(element: Element) -> str:
    """Namespaces are ignored, since each version of these formats has its own."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str, default: str = "") -> str:
    return next((str(value) for key, value in element.attrib.items() if key.rpartition("}")[2] == name), default)


def all_text(element: Element | None, separator: str = "") -> str:
    return "" if element is None else separator.join(element.itertext())

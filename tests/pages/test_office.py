import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tarapp.pages import office
from tarapp.pages.base import UnreadablePages
from tarapp.pages.opening import open_pages

needs_office = pytest.mark.skipif(not office.find_office(), reason="LibreOffice is not installed")


@pytest.fixture
def listener():
    """A web server of the test's own on loopback, and the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()
        thread.join()


def with_links(address):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"'
        for name, space in {"office": "office", "text": "text", "draw": "drawing", "svg": "svg-compatible"}.items()
    )
    content = f"""<office:document-content {spaces} xmlns:xlink="http://www.w3.org/1999/xlink" office:version="1.2">
        <office:body><office:text><text:p>Quarterly letter<draw:frame svg:width="2cm" svg:height="2cm">
        <draw:image xlink:href="{address}/pixel.png" xlink:type="simple"/></draw:frame></text:p>
        <text:section text:name="Linked">
        <text:section-source xlink:href="{address}/section.odt"/><text:p/></text:section>
        </office:text></office:body></office:document-content>"""
    kind, buffer = "application/vnd.oasis.opendocument.text", io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr("mimetype", kind)
        file.writestr("content.xml", content)
        file.writestr(
            "META-INF/manifest.xml",
            f"""<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">
            <manifest:file-entry manifest:full-path="/" manifest:media-type="{kind}"/>
            <manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>
            </manifest:manifest>""",
        )
    return buffer.getvalue()


def as_web_page(address):
    head = f'<head><link rel="stylesheet" href="{address}/a.css"></head>'
    return f'<html>{head}<body><p>Dear Ann</p><p>Quarterly letter</p><img src="{address}/b.png"></body></html>'.encode()


@needs_office
@pytest.mark.parametrize(("make", "name"), [(with_links, "letter.odt"), (as_web_page, "letter.doc")])
def test_a_linked_image_makes_no_request(make, name, listener, tmp_path):
    address, asked = listener
    with open_pages(office.to_pdf(make(address), name, tmp_path)) as pages:
        assert "Quarterly letter" in "".join(pages.text(at).text for at in range(len(pages)))
    assert asked == []
    assert list(tmp_path.iterdir()) == []


@needs_office
def test_the_same_image_is_fetched_without_our_settings(listener, tmp_path, monkeypatch):
    address, asked = listener
    monkeypatch.setattr(office, "profile_settings", lambda: "")
    office.to_pdf(with_links(address), "letter.odt", tmp_path)
    assert "/pixel.png" in asked


def test_a_missing_office_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(office, "find_office", lambda: None)
    with pytest.raises(UnreadablePages, match="not installed"):
        office.to_pdf(b"", "letter.doc", tmp_path)


@needs_office
def test_a_damaged_file_among_several_costs_only_itself(tmp_path):
    files = [(rb"{\rtf1 First}", "a.rtf"), (b"PK\x03\x04" + bytes(range(200)), "b.docx"), (rb"{\rtf1 Last}", "c.rtf")]
    first, _, last = office.to_pdfs(files, tmp_path)
    with open_pages(first) as one, open_pages(last) as other:
        assert (one.text(0).text, other.text(0).text) == ("First", "Last")

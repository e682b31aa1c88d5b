"""The manual, as it is shipped with the app."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextDocument, QTextFormat, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from tarapp.domain.resources import MANUAL
from tarapp.gui.theme import theme
from tarapp.gui.widgets import column, row

# In the order of the work. Reference pages follow, by title.
_FIRST = (
    *("first-matter", "collecting", "searching", "review", "validation", "lab", "privilege", "redaction", "production"),
    *("taking-out", "teams", "security", "demo"),
)


def show_help(window: QWidget) -> None:
    manual = window.findChild(Manual) or Manual(window)
    manual.show()
    manual.raise_()


def _title(text: str) -> str:
    return text.partition("\n")[0].lstrip("# ")


def _place(name: str) -> int:
    return (*_FIRST, Path(name).stem).index(Path(name).stem)


class Manual(QDialog):
    def __init__(self, parent: QWidget):
        super().__init__(parent)
        texts = {path.name: path.read_text("utf-8") for path in MANUAL.glob("*.md")}
        self._texts = dict(sorted(texts.items(), key=lambda page: (_place(page[0]), _title(page[1]))))
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self.search.setFixedWidth(260)
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(260)
        self.contents.addItems([_title(text) for text in self._texts.values()])
        self.page = QTextBrowser(openLinks=False)
        self.page.setAccessibleName("Page")
        self.page.setSearchPaths([str(MANUAL)])
        self.page.document().setDocumentMargin(24)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._show)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find)
        theme().changed.connect(self._show)
        self.setLayout(row(column(self.search, self.contents), self.page, margin=12, spacing=12, grow=self.page))
        self.setWindowTitle("tarapp manual")
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.resize(1100, 680)
        self.contents.setCurrentRow(0)

    def turn_to(self, name: str) -> None:
        if name in self._texts:
            self.contents.setCurrentRow(list(self._texts).index(name))

    def _follow(self, link: QUrl) -> None:
        """Only links within the manual: the app opens no address."""
        if link.isRelative():
            self.turn_to(Path(link.path()).name)
            block, wanted = self.page.document().begin(), link.fragment()
            while wanted and block.isValid():
                if block.blockFormat().headingLevel() and re.sub(r"\W", "", block.text().lower()) == wanted.replace(
                    "-", ""
                ):
                    top = self.page.document().documentLayout().blockBoundingRect(block).top()
                    self.page.verticalScrollBar().setValue(int(top))
                block = block.next()

    def _filter(self, words: str) -> None:
        found = [at for at, text in enumerate(self._texts.values()) if words.casefold() in text.casefold()]
        for at in range(len(self._texts)):
            self.contents.setRowHidden(at, at not in found)
        if found and self.contents.currentRow() not in found:
            self.contents.setCurrentRow(found[0])
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find()

    def _find(self) -> None:
        if self.search.text() and not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())

    def _show(self, *_: object) -> None:
        document = self.page.document()
        text = list(self._texts.values())[self.contents.currentRow()]
        document.setMarkdown(text, QTextDocument.MarkdownFeature.MarkdownDialectGitHub)
        _set_in_our_type(document)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find()


def _set_in_our_type(document: QTextDocument) -> None:
    """Qt applies no style sheet to Markdown."""
    block = document.begin()
    while block.isValid():
        cursor, style = QTextCursor(block), QTextBlockFormat()
        if block.blockFormat().headingLevel():
            style.setTopMargin(18 if block.position() else 0)
            style.setBottomMargin(8)
        elif block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeFence):
            style.setBackground(theme().colour("raised"))
            style.setNonBreakableLines(False)
        elif not cursor.currentTable() and not cursor.currentList():
            style.setTopMargin(10)
            style.setBottomMargin(10)
        is_picture = block.text() == "\N{OBJECT REPLACEMENT CHARACTER}"
        style.setLineHeight(100 if is_picture else 120, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor.mergeBlockFormat(style)
        block = block.next()
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            ruled = table.format()
            ruled.setCellPadding(6)
            ruled.setBorderCollapse(True)
            ruled.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            ruled.setBorderBrush(theme().colour("border"))
            ruled.setTopMargin(8)
            ruled.setBottomMargin(8)
            table.setFormat(ruled)

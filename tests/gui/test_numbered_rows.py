import numpy as np

from tarapp.gui.numbered_rows import NumberedList, NumberedRows


class Blank(NumberedRows):
    def columnCount(self, _=None):
        return 1

    def data(self, *_):
        return None


def test_a_list_stays_at_its_top_when_its_last_row_is_coded(qtbot):
    qtbot.addWidget(listed := NumberedList("Documents", Blank()))
    listed.show_numbers(np.arange(200))
    with qtbot.waitExposed(listed):
        listed.show()
    listed.selectRow(199)
    listed.scrollToTop()
    listed.show_numbers(np.arange(199))
    assert listed.rowAt(0) == 0

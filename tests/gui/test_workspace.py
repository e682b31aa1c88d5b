from tarapp.domain.calls import Call
from tarapp.gui.charts import ChartView


def test_a_shortcut_works_before_its_step_is_built(user, matter, add_mail):
    add_mail(matter, ["price caps"])
    user.window.activateWindow()
    user.qtbot.waitUntil(user.window.isActiveWindow)
    user.window.show_matter(matter)
    user.qtbot.keySequence(user.window.focusWidget(), "Ctrl+K")
    assert not any(action.text() == "Compare classifiers" for action in user.window.menus.actions())  # built later
    user.qtbot.keyClicks(user.window.focusWidget(), "price")
    assert user.window.workspace.step("Search").isAncestorOf(user.window.focusWidget())
    user.settle()
    assert not matter.coding.history(1)


def test_a_hidden_step_takes_the_new_theme_when_it_is_next_shown(user, matter, add_mail):
    def lightness():
        review = user.go("Review")
        card, plot = review.viewer.grab().toImage(), review.charts.scores.findChild(ChartView).plot
        colours = card.pixelColor(card.width() // 2, card.height() - 20), plot.backgroundBrush().color()
        return [colour.lightness() for colour in colours]

    add_mail(matter, ["price caps"])
    user.open(matter)
    light = lightness()
    user.go("Collect")
    user.press("Ctrl+Shift+L")
    dark = lightness()
    user.press("Ctrl+Shift+L")
    assert max(dark) < 60 < 240 < min(light)
    assert light == lightness()


def test_a_matter_reopens_at_once_after_closing(user, matter, add_mail):
    add_mail(matter, ["price caps", "lunch"])
    user.open(matter, "Review").desk.call(Call.RESPONSIVE)
    user.window.close_matter()
    user.window.open_matter(matter.path)
    user.settle()
    assert not user.dialogs() and user.window.session.matter.coding.responsive.sum() == 1

"""What a sample could prove, and what the review is costing."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox

from tarapp.gui.dialogs import form
from tarapp.gui.session import Session
from tarapp.gui.validate.drawing import PLAN_COLUMNS, DrawDialog, plan_rows
from tarapp.gui.validate.parts import Facts, ShortTable
from tarapp.gui.view import View
from tarapp.gui.widgets import Note, button, card, column, label, row, scrolling
from tarapp.matter.validation import planning, spending
from tarapp.matter.validation.samples import Purpose
from tarapp.stats.costs import Prices

_PURPOSES = sorted(Purpose, key=lambda purpose: purpose is not Purpose.ELUSION)


class PlannerPage(View):
    def __init__(self, session: Session):
        super().__init__(session)
        self.purpose = QComboBox()
        self.purpose.addItems([purpose.label for purpose in _PURPOSES])
        self.richness = QDoubleSpinBox(suffix="%", maximum=100, singleStep=0.5)
        self.richness.setSpecialValueText("As known so far")
        self.plan, self.basis, self.warning = ShortTable("Sizes", PLAN_COLUMNS), Note("small"), Note("warning")
        usual = spending.prices_of(self.matter)
        self.read, self.miss, self.over = (
            QDoubleSpinBox(maximum=1e9, value=price) for price in (usual.read, usual.miss, usual.over)
        )
        self.facts = Facts()
        draw = button("Draw this sample…", lambda: DrawDialog(session, self._purpose).open())
        choices = form(("Sample", self.purpose), ("Assume this share is responsive", self.richness))
        before = label("Before a sample", "heading"), choices, self.plan, self.basis, self.warning, row(draw, None)
        prices = form(
            ("Price of reading a document", self.read),
            ("Price of missing a responsive one", self.miss),
            ("Price of producing one that is not", self.over),
        )
        during = (
            label("During review", "heading"),
            prices,
            self.facts,
            label("Prices are in your own currency.", "small"),
        )
        sides = row(*(card(column(*side, None, margin=16, spacing=12)) for side in (before, during)), spacing=10)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        self.setLayout(row(scrolling(sides)))
        self.purpose.currentIndexChanged.connect(self.refresh)
        self.richness.valueChanged.connect(self.refresh)
        for price in (self.read, self.miss, self.over):
            price.setKeyboardTracking(False)
            price.valueChanged.connect(self._save_prices)

    @property
    def _purpose(self) -> Purpose:
        return _PURPOSES[self.purpose.currentIndex()]

    def refresh(self) -> None:
        plan = partial(planning.plan_sample, self.matter, self._purpose, None, self.richness.value() / 100 or None)
        self.session.tasks.fetch(self.plan, plan, self._show_plan)
        self.session.tasks.fetch(self.facts, lambda: spending.spending_of(self.matter).facts(), self.facts.fill)

    def _show_plan(self, plan: planning.Plan) -> None:
        self.plan.fill(plan_rows(plan))
        self.basis.say(plan.basis)
        self.warning.say(plan.warning)

    def _save_prices(self) -> None:
        prices = Prices(self.read.value(), self.miss.value(), self.over.value())
        self.session.tasks.write(partial(spending.set_prices, self.matter, prices))

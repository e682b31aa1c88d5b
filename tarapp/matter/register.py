"""One field, such as the call or a tag, for every document at once."""

from typing import Any

import numpy as np
import orjson

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call, How
from tarapp.domain.events import Event, standing

_NOTHING, _CONFLICT = 0, 1


def was_read(mark: Event) -> bool:
    return mark.payload.get("how") == How.READ or bool(mark.payload.get("attested"))


class Register:
    """A view of the marks on a field. A document whose standing marks differ is in conflict, and has no value.

    Documents with the same history share it, so that a bulk mark costs the same for a million as for ten.
    """

    def __init__(self, size: int, undone: set[str]):
        self.read: Mask = np.zeros(size, bool)  # its value was set with the document on screen
        self.widenings = 0  # of the request for production, as far as this copy knows
        self._undone = undone
        self._history_at = np.zeros(size, np.int32)
        self._histories: list[tuple[Event, ...]] = [()]
        self._value_at = np.zeros(size, np.int32)
        self._values: list[Any] = [None, None]
        self._codes = {b"null": _NOTHING}

    def value(self, number: int) -> Any:
        return self._values[self._value_at[number]]

    def where(self, value: object) -> Mask:
        mask: Mask = self._value_at == self._codes.get(orjson.dumps(value), -1)
        return mask

    @property
    def marked(self) -> Mask:
        return self._value_at > _CONFLICT

    @property
    def conflicts(self) -> Mask:
        mask: Mask = self._value_at == _CONFLICT
        return mask

    def history(self, number: int) -> tuple[Event, ...]:
        return self._histories[int(self._history_at[number])]

    def standing(self, numbers: Numbers | list[int]) -> list[Event]:
        """The marks that give these documents their values."""
        histories = set(self._history_at[numbers].tolist())
        return [mark for at in histories for mark in self._standing(self._histories[at])]

    def lapsed(self, mark: Event) -> bool:
        """A Not responsive call answers only the request that its reviewer knew, however late it is merged."""
        known: int = mark.payload.get("widenings", 0)
        return known < self.widenings and bool(mark.payload["value"] == Call.NOT_RESPONSIVE)

    def _standing(self, history: tuple[Event, ...]) -> list[Event]:
        return [mark for mark in standing(history, self._undone) if not self.lapsed(mark)]

    def apply(self, numbers: Numbers, mark: Event | None) -> None:
        """Add a mark to these documents' histories or, with None, take account of an undo or a widening."""
        if len(numbers) == 1:
            self._settle(numbers[0], self._history_at[numbers[0]], mark)
            return
        numbers = numbers[self._history_at[numbers].argsort()]
        histories, starts = np.unique(self._history_at[numbers], return_index=True)
        for at, group in zip(histories, np.split(numbers, starts)[1:], strict=True):
            self._settle(group, at, mark)

    def _settle(self, numbers: Any, at: int, mark: Event | None) -> None:
        history = self._histories[at]
        if mark:
            history = (*history, mark)
            self._histories.append(history)
            self._history_at[numbers] = len(self._histories) - 1
        marks = self._standing(history)
        if len(marks) > 1 and marks[0].kind == "call":  # a skip only defers, so it is in conflict with nothing
            marks = [mark for mark in marks if mark.payload["value"] != Call.SKIP] or marks
        codes = {self._code(mark.payload["value"]) for mark in marks}
        code = _CONFLICT if len(codes) > 1 else max(codes, default=_NOTHING)
        self._value_at[numbers] = code
        self.read[numbers] = code > _CONFLICT and any(map(was_read, marks))

    def _code(self, value: object) -> int:
        code = self._codes.setdefault(orjson.dumps(value), len(self._values))
        if code == len(self._values):
            self._values.append(value)
        return code

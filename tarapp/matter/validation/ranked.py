"""What reading in ranked order has found, which paces the draws and prompts the user to validate."""

from tarapp.domain.calls import Call
from tarapp.matter.coding import CALL
from tarapp.matter.matter import Matter
from tarapp.matter.register import was_read
from tarapp.matter.validation.batches import DRAWN
from tarapp.matter.validation.population import count
from tarapp.stats.pacing import Gain
from tarapp.stats.stopping import knee

_UNRANKED = ("random", "uncertain", "no-text")


class _Ranked:
    def __init__(self, matter: Matter):
        self._ledger = matter.ledger
        self._gain, self._met, self._action = Gain(), set[str](), None
        self._calls = self._batches = 0

    def gain(self) -> Gain:
        with self._ledger.lock:
            calls, batches = self._ledger.of_kind(CALL), self._ledger.of_kind(DRAWN)
            for batch in batches[self._batches :]:
                self._met.update(batch.payload.get("keys", ()))
            for mark in calls[self._calls :]:
                call = mark.payload
                if was_read(mark) and call["value"] in (Call.RESPONSIVE, Call.NOT_RESPONSIVE):
                    new = set(call["documents"]) - self._met
                    self._met |= new
                    if new and "sample" not in call and call.get("queue") not in _UNRANKED:
                        together = call.get("action", "") == self._action
                        self._gain.add(len(new), len(new) * (call["value"] == Call.RESPONSIVE), together)
                        self._action = call.get("action")
            self._calls, self._batches = len(calls), len(batches)
            return self._gain


def ranked_gain(matter: Matter) -> Gain:
    """Hold the ledger's lock while using it."""
    return matter.part(_Ranked).gain()


def prompts(matter: Matter) -> list[str]:
    """The rules of thumb that say it is time to validate. They prove nothing."""
    with matter.ledger.lock:
        curve = ranked_gain(matter).curve()
    if not (bend := knee(curve)):
        return []
    rules = {"knee": bend.reached, "budget": bend.budget_spent(count(matter.coding.active))}
    return [name for name, met in rules.items() if met]


def prompt(matter: Matter) -> str:
    if not (rules := prompts(matter)):
        return ""
    named = f"the {' and '.join(rules)} rule{'s' * (len(rules) > 1)}"
    return f"Time to validate, by {named}. That is a rule of thumb, not proof."

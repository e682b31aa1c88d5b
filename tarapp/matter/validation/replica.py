"""A matter with keys and a ledger but no content, on which every figure of validation can be worked out again."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.catalogue import NO_DATE, Catalogue
from tarapp.domain.events import Event
from tarapp.matter.matter import Matter
from tarapp.matter.validation.frozen import Keys


class Replica(Matter):
    def __init__(self, keys: Keys, present: Mask, events: Iterable[Event] = ()):
        self.path, self.name, self.is_rehearsal, self._settings = Path(), "", True, {}
        size = len(keys)
        nothing, dates = np.zeros(size, np.int8), np.full(size, NO_DATE)
        catalogue = Catalogue(present, keys, np.arange(size), dates, nothing, nothing, present, keys.argsort())
        self._begin(events, lambda _: None, catalogue)

"""Reviews with known answers and a fixed ranking, through the real cycle but with no documents to store."""

from itertools import count

import numpy as np
import pytest

from tarapp.domain.calls import Call
from tarapp.domain.jobs import finish
from tarapp.matter.coding import Coding
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner, Ranking
from tarapp.matter.validation.certificate import set_goal
from tarapp.matter.validation.proof import proof_of
from tarapp.matter.validation.replica import Replica
from tarapp.matter.validation.results import result_of
from tarapp.matter.validation.samples import sample_named
from tarapp.matter.validation.sampling import Order, SampleQueue, draw_sample


class Case:
    """Documents 1 to `easy` are responsive and rank first. The last `hidden` are responsive and rank last."""

    def __init__(self, size=1500, easy=200, hidden=0, seed=0):
        self.keys = np.random.default_rng(seed).integers(1, 2**63, 2 * size).astype(np.uint64)
        self.keys[0] = 0
        self.matter = self._replica(size)
        self.matter.ledger.append("created", {})
        self.hidden = np.arange(size - hidden + 1, size + 1)
        self.responsive = {*range(1, easy + 1), *self.hidden.tolist()}
        self.scores = np.linspace(1, 0, size + 1, dtype=np.float32)
        self.matter.part(Learner).ranking = Ranking(self.scores, "fixed")
        self.review, batches = self.matter.part(Review), count()
        self.review.mixer.rehearsal_seeds = lambda: f"{seed},{next(batches)}"

    def _replica(self, size):
        return Replica(self.keys[: size + 1], self.keys[: size + 1] > 0)

    def grow(self, size):
        self.matter.coding = Coding(self.matter.ledger, self._replica(size).catalogue)

    def truth(self, number):
        return Call.RESPONSIVE if number in self.responsive else Call.NOT_RESPONSIVE

    def read(self, most=10_000, answer=None, until=lambda: False):
        served = []
        while len(served) < most and (next_up := self.review.serve()) and not until():
            self.review.code(next_up, (answer or self.truth)(next_up.number), 30)
            served.append(next_up.number)
        return served

    def certify(self, most=10_000, answer=None):
        set_goal(self.matter)
        return self.read(most, answer, until=lambda: self.review.mixer.certified)

    def recode(self, number, call):
        self.review.code(self.review.open(int(number)), call)

    def draw(self, purpose, size=None, **options):
        sample = finish(draw_sample(self.matter, Order(purpose, size, **options), "a seed"))
        self.review.choose(SampleQueue(self.matter, sample))
        return sample

    def result(self, name="S1"):
        return result_of(self.matter, sample_named(self.matter, name))

    @property
    def proof(self):
        return proof_of(self.matter)

    @property
    def recall(self):
        found = self.matter.coding.responsive & self.matter.coding.calls.read
        return found[list(self.responsive)].mean()


@pytest.fixture
def case():
    return Case

"""The outcome of one update: every document's score, and the reasons for any one of them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tarapp.domain.arrays import Scores
from tarapp.learn.collection import Rule
from tarapp.learn.features import FORM_BITS, Features, codes
from tarapp.learn.flags import Flags
from tarapp.learn.terms import Kind, Weights
from tarapp.learn.themes import Themes
from tarapp.learn.vocabulary import Vocabulary
from tarapp.learn.wording import is_telling
from tarapp.text.words import words


@dataclass(frozen=True, eq=False)
class Model:
    scores: Scores
    vocabulary: Vocabulary
    themes: Themes
    rule: Rule
    flags: Flags
    offsets: Weights  # what each margin gains apart from the rule: from the flags, the date and the intercept

    def explain(self, text: str) -> list[tuple[str, float]]:
        """The words and phrases of a text that raised (+) or lowered (-) its margin, strongest first."""
        said, vocabulary = words(text), self.vocabulary
        coded, titled = codes(said), len(words(text.partition("\n")[0])) if "\n" in text else 0
        row = vocabulary.rows([Features(0, True, coded[:titled], [], coded).pack()])
        weights = self.rule.term_weights.copy()
        weights[: len(self.themes.loadings)] += self.themes.through_words(row, self.rule.theme_weights)
        effect = np.r_[row.toarray()[0] * weights + self.flags.shared_out(row), 0]  # column -1 means no such term
        inflected = np.array(coded, np.uint32) % (1 << FORM_BITS) > 0
        single = effect[vocabulary.columns(Kind.STEM, coded)] + effect[vocabulary.columns(Kind.TITLE, coded)]
        single += effect[vocabulary.columns(Kind.FORM, coded)] * inflected
        paired = effect[vocabulary.columns(Kind.PHRASE, coded)]
        telling = set(filter(is_telling, set(said)))
        effects = {word: amount for word, amount in zip(said, single.tolist(), strict=True) if word in telling}
        for pair, amount in zip(pairwise(said), paired.tolist(), strict=True):
            if telling.issuperset(pair):
                effects[" ".join(pair)] = amount
        return sorted((item for item in effects.items() if item[1]), key=lambda item: -abs(item[1]))

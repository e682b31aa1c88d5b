"""Words written by the attorney, as examples to learn from; and which words are worth showing to one."""

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from tarapp.learn.features import Features, codes
from tarapp.text.words import words

# The library's list holds some words that matter in a dispute.
_FILLER = ENGLISH_STOP_WORDS - {"amount", "bill", "fire", "interest", "mill", "system"} | {"ll", "ve", "don", "vs"}
# Every request for production says these, and they are too rare in mail to be discounted as common words.
_BOILERPLATE = frozenset(
    words(
        "request requests production produce document documents communication communications correspondence "
        "concerning regarding relating related relate relates referring refer refers reflecting reflect reflects "
        "pertaining evidencing constituting constitute discussing discuss describing describe mentioning "
        "including limited limitation sufficient show possession custody control"
    )
)


def is_telling(word: str) -> bool:
    return word not in _FILLER and not word.isdecimal() and not (len(word) == 1 and word.isascii())


def request_features(request: str) -> bytes:
    said = [word for word in words(request) if word not in _FILLER]
    return _features([word for word in said if word not in _BOILERPLATE] or said)


def term_features(term: str) -> bytes:
    return _features(words(term))


def _features(said: list[str]) -> bytes:
    return Features(0, True, codes(said), [], codes(said)).pack()

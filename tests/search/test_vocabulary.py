from fnmatch import fnmatchcase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tarapp.search import vocabulary


@given(
    st.sets(st.text("abé", min_size=1, max_size=4)),
    st.text("abé*?", min_size=1, max_size=4).filter(lambda w: w.strip("*")),
)
def test_words_are_found_across_the_stretches(held, wanted):
    listed = sorted(held)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vocabulary, "_STRETCH", 6)
        known = vocabulary.Vocabulary("\n".join(listed), np.arange(1, len(listed) + 1))
    assert known.matching(wanted) == [word for word in listed if fnmatchcase(word, wanted)]
    assert [known.count(word) for word in [*listed, "c"]] == [*range(1, len(listed) + 1), 0]

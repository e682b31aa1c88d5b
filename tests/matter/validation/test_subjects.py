import pytest

from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.validation.subjects import import_scores, imported_names


def test_a_comma_is_a_decimal_point_only_where_the_file_shows_it(matter, tmp_path):
    (documents := tmp_path / "documents.csv").write_text("id,text\nd1,one\nd2,two\n")
    finish(import_sources(matter, [documents]))
    (scores := tmp_path / "theirs.csv").write_text("id;score\nd1;987\nd2;1,234\n")
    with pytest.raises(TarappError, match=r"line 3: '1,234' could mean 1234 or 1\.234"):
        import_scores(matter, scores)
    assert not imported_names(matter)
    scores.write_text("id;score\nd1;0,987\nd2;1,234\n")
    assert import_scores(matter, scores).scores[1:].tolist() == pytest.approx([0.987, 1.234])

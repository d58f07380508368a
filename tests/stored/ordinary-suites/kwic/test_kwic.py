from unittest import mock

import kwic
import pytest


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text("the sea was calm\n\na café by the Sea opened late today\n", encoding="utf-8")
    return path


def test_read_lines(story):
    assert kwic.read_lines(story)[:2] == ["the sea was calm", ""]


def test_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        kwic.concordance(tmp_path / "absent.txt", "sea")


def test_line_numbers(story):
    assert [h.line for h in kwic.concordance(story, "sea")] == [1, 3]


def test_near_start_of_line(story):
    assert kwic.concordance(str(story), "sea")[0] == kwic.Hit(1, "the", "sea", "was calm")


def test_width(story):
    (hit,) = kwic.concordance(story, "CAFÉ", width=1)
    assert (hit.left, hit.word, hit.right) == ("a", "café", "by")


def test_no_hits(story):
    assert not kwic.concordance(story, "mountain")


def test_repeated_word(monkeypatch):
    monkeypatch.setattr(kwic, "read_lines", lambda path: ["row row row"])
    assert len(kwic.concordance("song.txt", "row")) == 3


def test_file_is_read_once():
    with mock.patch("kwic.read_lines", return_value=["a b", "b c"]) as reader:
        kwic.concordance("letters.txt", "b")
    reader.assert_called_once_with("letters.txt")


def test_save_overwrites(tmp_path):
    out = tmp_path / "hits.tsv"
    out.write_text("old results\n")
    assert kwic.save([kwic.Hit(7, "a", "café", "")], out) == 1
    assert out.read_text(encoding="utf-8") == "7\ta\tcafé\t\n"

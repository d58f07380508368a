from autograder.judge.cases import answer_cache
from autograder.judge.cases.answer_cache import AnswerCache
from tests.support.bundled import COURSE


def test_answers_do_not_outlive_an_upgrade(monkeypatch):
    answers = AnswerCache(COURSE, "upgrade")
    answers.get("key", lambda: "old")
    answers.save()
    assert AnswerCache(COURSE, "upgrade").get("key", lambda: "new") == "old"
    upgraded = answer_cache.installed() | {"nltk": "99.0"}
    monkeypatch.setattr(answer_cache, "installed", lambda: upgraded)
    assert AnswerCache(COURSE, "upgrade").get("key", lambda: "new") == "new"

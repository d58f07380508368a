"""Your entry for the open challenge, as `python try_challenge.py` scores it."""

import runpy
from collections import Counter

from selfcheck import FACTS, FOLDER, NotStartedError, checks, fail
from selfcheck.calls import Module
from selfcheck.loader import packed


def pattern(docs):
    """How many texts each feature is in. Renaming the features does not change it."""
    return sorted(Counter(feature for doc in docs for feature in set(doc)).values())


@checks("features", "A4", task="challenge.entry")
def test_your_features_are_new_and_reach_the_target(progress, request):
    if "challenge.py" not in packed().files:
        raise NotStartedError("challenge.py is missing")
    script, facts = runpy.run_path(str(FOLDER / "try_challenge.py")), FACTS["plugins"]["challenge"]
    texts = script["read"]("dev.tsv")["sentence"].tolist()[:200]
    _ = Module("challenge").features(texts[0]).value
    try:
        own = pattern(map(script["checked_features"], texts))
        accuracy = script["dev_accuracy"]()
    except SystemExit as problem:
        fail(str(problem))
    plain = [[text.split() for text in texts], [text.lower().split() for text in texts]]
    for stem in () if progress.unfinished("preprocess") else (True, False):
        plain.append([Module("vectorization").preprocess(text, stem).value for text in texts])
    if own in map(pattern, plain) and not facts["challenge_allows_words"]:
        fail("These features are just the words or stems. Add an idea of your own.")
    target = facts["challenge_target"]
    request.node.user_properties.append(("remark", f"{accuracy:.4f} (target {target})"))
    if accuracy < target:
        fail(f"Your dev accuracy is {accuracy:.4f}. The target is {target}.")

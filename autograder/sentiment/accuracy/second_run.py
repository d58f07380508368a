"""The pipeline again, with the reference's in place of the functions that failed their checks.

A corpus is too large to pass to a lent function and back. So the run starts after the last of them,
from what the reference has by then. The first run has put the earlier steps to the test.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.common.compare import Mismatch
from autograder.judge.cases.calls import ChangedArgument
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.failures import RUNAWAYS
from autograder.judge.modules.grader import ModuleGrader
from autograder.sandbox.protocol.messages import CallError
from autograder.sentiment.accuracy.reference_votes import ReferenceVotes
from autograder.sentiment.accuracy.student_pipeline import StudentPipeline

_COUNTING = {"preprocess", "build_vocabulary", "count_matrix"}
_WEIGHING = {"inverse_document_frequency", "tfidf"}
_SEARCHING = {"pairwise_distances", "nearest_neighbors", "KNNClassifier"}
_VOTING = "majority_vote"
FUNCTIONS = {*_COUNTING, *_WEIGHING, *_SEARCHING, _VOTING}

Run = np.ndarray | CallError | Mismatch


def to_lend(grader: ModuleGrader, settings: dict[str, Any], first: Run) -> list[Account]:
    """None where a slip cannot be the cause, or where most of the pipeline is not there."""
    used = FUNCTIONS if settings["tfidf"] else FUNCTIONS - _WEIGHING
    failing = [a for a in grader.accounts if a.name.name in used and a.scored_failures]
    is_endless = any(f.is_runaway for account in failing for f in account.scored_failures)
    if isinstance(first, CallError) and first.kind in RUNAWAYS and not is_endless:
        return []
    is_missing = isinstance(first, Mismatch) and first.outcome == "blocked"
    is_mostly_unwritten = 2 * sum(not account.has_credit for account in failing) > len(used)
    return [] if is_missing or is_mostly_unwritten else failing


def to_blame(lent: Sequence[Account], first: Run) -> list[str]:
    """Those with no credit, in which it ended, or that are wrong on ordinary input. Or else all."""
    inside = {frame.function.partition(".")[0] for frame in getattr(first, "frames", ())}
    likely = [account for account in lent if not account.has_credit]
    likely += [account for account in lent if account.name.name in inside]
    for account in lent:
        if any(not isinstance(f.fault, ChangedArgument) for f in account.ordinary_failures):
            likely.append(account)
    return list(dict.fromkeys(account.name.name for account in likely or lent))


def run_with(
    lent: Sequence[Account],
    grader: ModuleGrader,
    pipeline: StudentPipeline,
    reference: ReferenceVotes,
    settings: dict[str, Any],
) -> Run:
    names, ready = {account.name.name for account in lent}, {}
    if names & _SEARCHING:
        return reference.votes(settings).predicted
    if names & _WEIGHING:
        ready["vectors"] = reference.vectors.weighed(settings)
    elif names & _COUNTING:
        ready["counts"] = reference.vectors.weighed(settings | {"tfidf": False})
    pipeline.start(grader.session, grader.lent_alone(_VOTING))
    try:
        return np.array(pipeline.predict(grader, settings, **ready))
    except (CallError, Mismatch) as fault:
        return fault
    finally:
        pipeline.start(grader.session)

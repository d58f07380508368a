"""The accuracy that a set of predictions is credited with.

Students have the dev labels, and ties let accuracy depend on sort order. Neither may matter.
"""

import math
from dataclasses import dataclass

import numpy as np

from autograder.sentiment.accuracy.reference_votes import ReferenceVotes, Votes

# Agreement with the reference, where 0 is chance and 1 is complete. Above the first, it is a kNN
# for sure. Slips in the vectors may take it down to the second, and no further while it still
# reaches a target.
CLOSE_AGREEMENT = 0.8
LEAST_AGREEMENT = 0.2
_WEAK_AGREEMENT = 0.4
_SUSPICIOUS_DEVIATIONS = 4


@dataclass(frozen=True)
class Credit:
    """`accuracy` is None where the predictions do not come from the pipeline that was asked for."""

    accuracy: float | None
    explanation: str = ""
    staff_note: str | None = None
    knows_dev: bool = False


def credit_for(
    predicted: np.ndarray,
    votes: Votes,
    reference_votes: ReferenceVotes,
    classifier_is_broken: bool = False,
) -> Credit:
    """`predicted` holds a class number for each query, or -1 for something that is no label.

    A classifier is broken if it does not vote among neighbours at all. A slip is not that.
    """
    expected, own = reference_votes.accuracy(votes.predicted), reference_votes.accuracy(predicted)
    if votes.allow(predicted).all():
        by_ties = f"Your order of ties gave {own:.4f}; ties neither help nor hurt."
        return Credit(expected, by_ties if own != expected else "")

    on_secret = agreement(predicted, votes, ~reference_votes.is_dev)
    on_dev = agreement(predicted, votes, reference_votes.is_dev)
    figures = (
        f"Its dev accuracy is {own:.4f} (the reference's {expected:.4f}). It agrees with the "
        f"reference by {on_dev:.2f} on dev and {on_secret:.2f} on secret sentences (0 is chance)."
    )
    is_one_sided = on_dev > 0 and on_secret < min(_WEAK_AGREEMENT, on_dev / 2 - 0.1)
    if is_one_sided or _knows_dev(predicted, votes, reference_votes):
        return Credit(
            None,
            "Your pipeline treats dev sentences differently from others.",
            f"The pipeline does better on dev than elsewhere: memorised answers? {figures}",
            knows_dev=True,
        )
    is_no_knn = classifier_is_broken and on_secret < CLOSE_AGREEMENT
    if is_no_knn or on_secret < LEAST_AGREEMENT:
        what = "KNNClassifier fails" if is_no_knn else "The pipeline is nothing like"
        return Credit(
            None,
            f"Your predictions (dev accuracy {own:.4f}) are far from a vote of the nearest rows "
            "with these settings. First fix the functions that failed their checks.",
            f"{what} a plain nearest-neighbour vote. {figures}",
        )
    return Credit(
        min(own, expected),
        f"Some of your predictions differ from a correct pipeline's. It scores {expected:.4f} and "
        f"yours {own:.4f}; the lower counts.",
    )


def agreement(predicted: np.ndarray, votes: Votes, among: np.ndarray | slice) -> float:
    """How often some order of ties explains the predictions: 0 for chance, 1 for always."""
    is_valid, predicted = votes.allow(predicted)[among], predicted[among]
    by_chance = np.mean(votes.possible[among].mean(axis=0)[predicted] * (predicted >= 0))
    return float((is_valid.mean() - by_chance) / (1 - by_chance)) if by_chance < 1 else 0.0


def _knows_dev(predicted: np.ndarray, votes: Votes, reference_votes: ReferenceVotes) -> bool:
    """An honest slip loses about as often as it wins, and strays as much on dev as elsewhere."""
    dev, is_valid = reference_votes.is_dev, votes.allow(predicted)
    is_right = predicted[dev] == reference_votes.dev_truth
    reference_is_right = votes.predicted[dev] == reference_votes.dev_truth
    wins = np.sum(is_right & ~reference_is_right & ~is_valid[dev])
    losses = np.sum(~is_right & reference_is_right & ~is_valid[dev])
    knows_labels = wins - losses > _SUSPICIOUS_DEVIATIONS * math.sqrt(wins + losses)

    share = is_valid.mean()
    spread = math.sqrt(share * (1 - share) * (1 / dev.sum() + 1 / (~dev).sum()))
    # Secret sentences may be somewhat harder than real ones, hence the factor of two.
    gap = np.mean(~is_valid[~dev]) - 2 * np.mean(~is_valid[dev])
    knows_predictions = gap > _SUSPICIOUS_DEVIATIONS * spread
    return bool(knows_labels or knows_predictions)

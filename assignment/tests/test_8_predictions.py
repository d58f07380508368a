"""predictions.tsv is there, and is what your pipeline gives today."""

import csv
import io

import numpy as np
from selfcheck import NotStartedError, checks, fail
from selfcheck.loader import packed
from selfcheck.pipeline import FUNCTIONS, final_settings, predictions

ADVICE = "Run the notebook's last section to write it again."


@checks("predictions.tsv", "A3", task="predictions.file")
def test_the_file_has_the_labels_of_your_final_settings(progress):
    if unfinished := progress.unfinished(*FUNCTIONS, "FINAL_SETTINGS"):
        raise NotStartedError(f"waits for {unfinished[0]}")
    if "predictions.tsv" not in packed().files:
        raise NotStartedError("the notebook's last section writes it")
    text = packed().files["predictions.tsv"].decode("utf-8-sig", "replace")
    rows = csv.DictReader(io.StringIO(text, newline=""), delimiter="\t")
    handed_in = {row.get("index"): row.get("prediction") for row in rows}
    own, _ = predictions("test", **final_settings())
    if len(handed_in) != len(own):
        fail(f"predictions.tsv does not have one label for each of {len(own):,} rows. {ADVICE}")
    differing = np.array([handed_in.get(str(row)) != str(label) for row, label in enumerate(own)])
    # The grader allows twice this, since another machine may order ties differently.
    if differing.mean() > 0.025:
        fail(f"{differing.sum():,} labels are not those that your FINAL_SETTINGS give. {ADVICE}")

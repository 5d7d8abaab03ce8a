"""`python -m benchmarks.reports`: the whole command, beside pandas and scikit-learn."""

import contextlib
import io
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from benchmarks.timing import report, seconds
from helpers.course import cli

FOR_AN_AVERAGE = ["--alpha", "1e-6"]


def probabilities(negatives: int, positives: int, gap: float, sharpness: float = 1) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.repeat([0, 1], [negatives, positives]))
    evidence = rng.normal(gap * (labels - 0.5))
    return pd.DataFrame({"label": labels, "score": expit(sharpness * evidence)})


FILES: dict[str, tuple] = {
    "20,000 rows": (19_800, 200, 2.3),
    "a million rows": (990_000, 10_000, 2.3),
    "500 and 1": (500, 1, 2),
    "20 and 20": (20, 20, 1),
    "300 a class, alike": (300, 300, 0.3),
    "400 a class, saturated": (400, 400, 2.5, 48),
}


def run_report(path: Path, options: list[str]) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        page = str(path.with_suffix(".html"))
        if cli.main(["report", str(path), "-o", page, "--force", *options]):
            raise RuntimeError("The report failed.")


def read_and_rank(path: Path) -> float:
    table = pd.read_csv(path)
    return float(roc_auc_score(table.label, table.score))


def main() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "scores.csv")
        probabilities(20, 20, 2).to_csv(path, index=False)
        run_report(path, FOR_AN_AVERAGE)  # so that no timing includes an import
        print("report / (read_csv and roc_auc_score)")
        for name, recipe in FILES.items():
            probabilities(*recipe).to_csv(path, index=False)
            baseline = seconds(partial(read_and_rank, path), 3)
            for options in [], FOR_AN_AVERAGE:
                taken = seconds(partial(run_report, path, options), 1)
                report(" ".join([name, *options]), taken, baseline)


if __name__ == "__main__":
    main()

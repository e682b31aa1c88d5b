"""Runs the Lab on a labelled collection under TARAPP_DATA, and checks its figures against scikit-learn's.

python tests/benchmarks/lab.py microaggressions-tags race [MOST_DOCUMENTS]
"""

import gzip
import os
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path


def main(collection, topic, most=None):
    import numpy as np
    from sklearn import metrics

    from tarapp.domain.jobs import finish
    from tarapp.matter.coding import CALL
    from tarapp.matter.collect.importing import import_sources
    from tarapp.matter.lab.results import rows
    from tarapp.matter.lab.trials import MEASURES, compare
    from tarapp.matter.matter import Matter

    source = Path(os.environ["TARAPP_DATA"]) / "review" / collection
    listed = {
        line.split("\t")[1] for line in (source / "qrels.tsv").read_text().splitlines() if line.startswith(f"{topic}\t")
    }
    with tempfile.TemporaryDirectory() as folder, Matter.create(Path(folder) / "lab.tarproj") as matter:
        with gzip.open(source / "docs.jsonl.gz") as lines:
            (documents := Path(folder) / "docs.jsonl").write_bytes(b"".join(islice(lines, most and int(most))))
        finish(import_sources(matter, [documents]))
        numbers = np.flatnonzero(matter.catalogue.present)
        yes = np.array([document.source_id in listed for document in matter.documents(numbers)])
        matter.mark(CALL, numbers[yes], "responsive", how="imported")
        matter.mark(CALL, numbers[~yes], "not-responsive", how="imported")
        began = time.perf_counter()
        comparison = finish(compare(matter))
        print(f"{len(numbers):,} coded documents in {time.perf_counter() - began:.1f} s. {comparison.split}")
    for row, trial in zip(rows(comparison), comparison.trials.values(), strict=True):
        for name in MEASURES:
            assert np.isclose(row[name], getattr(metrics, f"{name}_score")(trial.responsive, trial.raw > 0.5))
        assert np.isclose(row["brier"], metrics.brier_score_loss(trial.responsive, trial.raw))
        figures = " | ".join(f"{row[name]:.1%}" for name in MEASURES)
        print(f"| {trial.name} | {figures} | {row['in_band']} ({row['responsive_in_band']}) |")


if __name__ == "__main__":
    main(*sys.argv[1:])

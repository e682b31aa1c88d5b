"""ASReview's half of beside_asreview.py, which runs it with the Python of ASReview's own environment.

An update is what ASReview LAB does after a call: fit its default model, then rank every record. Its feature step on
a million records would not fit in memory, so the features of one copy of the mail are repeated.
"""

import json
import resource
import sys
import time
from pathlib import Path
from statistics import median

import asreview
import numpy as np
import pandas as pd
from asreview.models.models import get_ai_config
from scipy.sparse import vstack

mail, calls, copies = Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_text()), int(sys.argv[3])
rows = [json.loads(line) for line in mail.open()]
records = pd.DataFrame({"title": [row["subject"] for row in rows], "abstract": [row["text"] for row in rows]})
cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
began = time.perf_counter()
features = cycle.transform(records).tocsr()
figures = {"ready": time.perf_counter() - began, "version": asreview.__version__}
if copies > 1:
    features = vstack([features] * copies, "csr")
    del figures["ready"]
for count in calls["counts"]:
    updates = []
    for made in range(count, count + 5):
        began = time.perf_counter()
        cycle.fit(features[calls["order"][:made]], np.array(calls["labels"][:made]))
        cycle.rank(features)
        updates.append(time.perf_counter() - began)
    figures |= {f"update at {count:,} calls": median(updates)}
print(json.dumps(figures | {"memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}))

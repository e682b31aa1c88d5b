"""The Lab's eight classifiers. Their settings are fixed, and nothing here sees a test document's call.

They run in worker processes, which can be stopped in the middle of a fit. Only those import scikit-learn.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tarapp.domain.arrays import Mask, Numbers, Scores
from tarapp.domain.loading import ONE_AT_A_TIME
from tarapp.learn.lab_split import PARTS, subsample

TOPICS, BEST_WORDS = 200, 2000
_TOPIC_SAMPLE, _TOPIC_COLUMNS = 5000, 30_000


@dataclass(frozen=True)
class Classifier:
    name: str
    on_topics: bool = False  # it is given dense components of the words, not the words
    most: int = 20_000  # training documents
    remark: str = ""

    def note(self, training: int) -> str:
        features = f"Up to {TOPICS} themes" if self.on_topics else self.remark or "All words"
        return f"{features}; a subsample of {self.most:,}" if training > self.most else features


# The quickest come first, so that the table starts to fill at once.
CLASSIFIERS = (
    Classifier("Multinomial naive Bayes"),
    Classifier("SGD"),
    Classifier("Logistic regression"),
    Classifier("Random forest", most=10_000, remark=f"The {BEST_WORDS:,} most telling words"),
    Classifier("SVC", on_topics=True, most=4000),
    Classifier("Multi-layer perceptron", on_topics=True, most=5000),
    Classifier("Deep ReLU network", on_topics=True, most=5000),
    Classifier("Gaussian process", on_topics=True, most=1200),
)


@dataclass(frozen=True, eq=False)
class Exercise:
    """One row for each document, the training documents first."""

    rows: Any
    responsive: Mask  # of the training documents
    folds: Numbers  # of the training documents, for calibration


def estimator(name: str) -> Any:
    with ONE_AT_A_TIME:
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.feature_selection import SelectKBest, chi2
        from sklearn.gaussian_process import GaussianProcessClassifier
        from sklearn.gaussian_process.kernels import RBF
        from sklearn.linear_model import LogisticRegression, SGDClassifier
        from sklearn.naive_bayes import MultinomialNB
        from sklearn.neural_network import MLPClassifier
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import SVC

    even = {"class_weight": "balanced", "random_state": 0}
    network = {"alpha": 0.05, "learning_rate_init": 0.003, "max_iter": 100, "tol": 1e-3, "random_state": 0}
    return {
        "Multinomial naive Bayes": MultinomialNB(alpha=0.05),
        "SGD": SGDClassifier("modified_huber", alpha=3e-4, **even),
        "Logistic regression": LogisticRegression(C=10, solver="liblinear", **even),
        "Random forest": make_pipeline(
            SelectKBest(chi2, k=BEST_WORDS), RandomForestClassifier(100, min_samples_leaf=2, **even)
        ),
        "SVC": SVC(**even),
        "Multi-layer perceptron": MLPClassifier((100,), activation="tanh", **network),
        "Deep ReLU network": MLPClassifier((128, 64, 32, 16), activation="relu", **network),
        # Searching for the kernel's scale would take minutes. The rows have unit length, so 1 suits them.
        "Gaussian process": GaussianProcessClassifier(16 * RBF(1.0), optimizer=None),
    }[name]


def shared_words(rows: Any) -> Any:
    """Only the columns that two documents share, unless there are none."""
    frequency = np.bincount(rows.indices, minlength=rows.shape[1])
    return rows[:, frequency >= min(2, frequency.max())]


def topics(exercise: Exercise) -> Exercise:
    """Latent semantic analysis. It needs no call, so it is fitted on test documents too, as a review's would be.

    Otherwise they would project differently from the training documents, and no calibration would carry over.
    """
    with ONE_AT_A_TIME:
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

    sample = exercise.rows[np.random.default_rng(0).permutation(exercise.rows.shape[0])[:_TOPIC_SAMPLE]]
    common = np.sort(np.argsort(-sample.getnnz(0), kind="stable")[:_TOPIC_COLUMNS])
    components = randomized_svd(sample[:, common], TOPICS, n_iter=3, random_state=0)[2]
    return Exercise(normalize(exercise.rows[:, common] @ components.T), exercise.responsive, exercise.folds)


def try_classifier(task: tuple[Classifier, Exercise]) -> tuple[Scores, Scores | None]:
    with ONE_AT_A_TIME:
        from scipy.special import expit

    classifier, exercise = task

    def score(learn: Numbers, judge: Numbers) -> Scores:
        learn = learn[subsample(exercise.responsive[learn], classifier.most)]
        model = estimator(classifier.name).fit(exercise.rows[learn], exercise.responsive[learn])
        parts = [exercise.rows[judge[start : start + 2000]] for start in range(0, len(judge), 2000)]
        if hasattr(model, "predict_proba"):
            return np.concatenate([model.predict_proba(part)[:, 1] for part in parts])
        return np.concatenate([expit(2 * model.decision_function(part)) for part in parts])

    with warnings.catch_warnings(action="ignore"):  # a network is stopped at its limit, converged or not
        return scored(score, exercise.responsive, exercise.folds, exercise.rows.shape[0])


def scored(
    score: Callable[[Numbers, Numbers], Scores], responsive: Mask, folds: Numbers, count: int
) -> tuple[Scores, Scores | None]:
    """The test documents' scores, before and after calibration. `score` learns from some positions and judges others.

    The calibration is fitted on training documents, each scored by a model that has not seen it.
    """
    raw, unseen = score(np.arange(len(responsive)), np.arange(len(responsive), count)), np.zeros(len(responsive))
    for fold in range(PARTS):
        learn, judge = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        if len(np.unique(responsive[learn])) < 2:
            return raw, None
        if len(judge):
            unseen[judge] = score(learn, judge)
    return raw, platt(unseen, responsive)(raw)


def platt(scores: Any, responsive: Mask) -> Callable[[Scores], Scores]:
    """A logistic map of the log-odds, with Platt's softened targets, so that no perfect split gives a certainty."""
    with ONE_AT_A_TIME:
        from scipy.special import expit, logit
        from sklearn.linear_model import LogisticRegression

    def odds(values: Any) -> Any:
        return logit(np.clip(np.asarray(values, float), 1e-4, 1 - 1e-4))

    yes, count = responsive.sum(), len(responsive)
    target = np.where(responsive, (yes + 1) / (yes + 2), 1 / (count - yes + 2))
    twice, sides = np.tile(odds(scores), 2)[:, None], np.repeat([True, False], count)
    fit = LogisticRegression(C=1e4, tol=1e-6, max_iter=500).fit(twice, sides, np.r_[target, 1 - target])
    return lambda raw: expit(fit.coef_[0, 0] * odds(raw) + fit.intercept_[0])

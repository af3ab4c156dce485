"""Which classes a dataset's words lean to, in the first fold's training rows."""

import numpy as np
from scipy.sparse import csr_matrix

from stembench.folds import Role
from stembench.workspace import Array
from stembench_report.dataset import Dataset
from stembench_report.forms import DROPPED
from stembench_report.outcomes import Marks

MOST_WORDS = 20_000
FEWEST_TEXTS = 10
CLEAR = 3  # standard errors


class Leanings:
    def __init__(self, dataset: Dataset, ids: Array, lengths: Array) -> None:
        starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        shape = len(lengths), int(ids.max(initial=0)) + 1
        has_word = csr_matrix((np.ones(len(ids), bool), ids.astype(np.int32), starts), shape)
        rows = np.flatnonzero(dataset.folds[0] != Role.TEST)
        classes = len(dataset.facts["classes"])
        has_word = has_word[rows]
        has_word.sum_duplicates()
        marks = Marks.of(dataset.labels[rows])
        in_class = csr_matrix(
            (np.ones(len(marks.rows)), (marks.classes, marks.rows)), (classes, len(rows))
        )
        by_class = in_class @ has_word
        texts = has_word.getnnz(axis=0)

        commonest = np.argsort(-texts, kind="stable")[:MOST_WORDS]
        self.words = commonest[texts[commonest] >= FEWEST_TEXTS]
        self.shares = by_class[:, self.words].toarray().T / texts[self.words, None]
        usual = np.bincount(marks.classes, minlength=classes) / len(rows)
        error = np.sqrt(usual * (1 - usual) / texts[self.words, None])
        # Words by classes. Nothing leans to a label that every row has, or none.
        self.z = (self.shares - usual) / np.where(error > 0, error, np.inf)

    def strongest(self, count: int) -> list[int]:
        """Words that lean hardest, taking the classes in turn."""
        ranked = np.argsort(-self.z, axis=0, kind="stable")[:count].ravel()
        return list(dict.fromkeys(self.words[ranked].tolist()))[:count]

    def clashes(self, normal_form: Array) -> list[tuple[int, int, int, float, float]]:
        """Merged words that clearly lean to and away from one class, the clearest first.

        Each is the two words, the class, and the share of each word's texts that is in the class.
        """
        groups: dict[int, list[int]] = {}
        for place in np.flatnonzero(np.abs(self.z).max(axis=1, initial=0) >= CLEAR):
            groups.setdefault(normal_form[self.words[place]], []).append(int(place))
        groups.pop(DROPPED, None)
        found = []
        for places in (np.array(group) for group in groups.values() if len(group) > 1):
            z = self.z[places]
            clarity = np.minimum(z.max(axis=0), -z.min(axis=0))
            label = int(clarity.argmax())
            if clarity[label] >= CLEAR:
                pair = places[[z[:, label].argmax(), z[:, label].argmin()]]
                (toward, away), (high, low) = self.words[pair], self.shares[pair, label]
                found.append(
                    (-clarity[label], (int(toward), int(away), label, float(high), float(low)))
                )
        return [clash for _, clash in sorted(found)]

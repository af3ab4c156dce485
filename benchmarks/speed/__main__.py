"""Runs the rows, and prints a Markdown table."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd

from benchmarks.speed import ours, peers, plain, probe
from benchmarks.speed.meter import Cost, cost
from stembench.folds import Role

ROWS = ("peers", "tokens", "embed", "lstm", "study")
REVIEWS = 10_000
PREPARING = ["prepare", "normalise"]

Costs = Iterator[tuple[str, Cost]]  # stembench's comes first


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.news = sorted(data.glob("news/*.csv*"))
        self.imdb = next(data.glob("imdb/*.csv*"))
        self.scratch, self.store = scratch, scratch / "store"
        self.base = {
            "preset": "thesis",
            "corpus": {"path": str(data / "news"), "text": "content"},
            "datasets": {"imdb": str(self._reviews(REVIEWS))},
            "embeddings": ["cbow"],
        }
        self.one_per_core = self.base | {"methods": [], "seeds": plain.CORES}

    def peers(self) -> Costs:
        yield "stembench", self._normalising("peers")
        yield "Polars", cost(peers.polars_job, self.news)
        yield "bm25s", cost(peers.bm25s_job, self.news)

    def tokens(self) -> Costs:
        yield "stembench", self._normalising("tokens")
        yield "plain", cost(plain.tokens_job, self.news)

    def embed(self) -> Costs:
        ours.stages_job(self.one_per_core, self.store, PREPARING)
        plan = ours.plan_of(self.one_per_core, self.store)
        embeds = [task for task in plan.tasks.values() if task.stage == "embed"]
        reviews = ours.output(plan.datasets["imdb"], self.store)

        own = cost(ours.stages_job, self.one_per_core, self.store, ["embed"])
        tables = [ours.vectors(task.key, self.store) for task in embeds]
        yield "stembench", own._replace(accuracy=probe.accuracy(reviews, tables))

        lines = ours.as_lines(embeds[0].needs["corpus"], self.store, self.scratch / "corpus.txt")
        own = cost(plain.embed_job, lines, plain.CORES)
        tables = [plain.saved_vectors(lines, seed) for seed in range(plain.CORES)]
        yield "plain", own._replace(accuracy=probe.accuracy(reviews, tables))

    def lstm(self) -> Costs:
        ours.stages_job(self.one_per_core, self.store, [*PREPARING, "embed"])
        yield "stembench", cost(ours.lstm_job, self.one_per_core, self.store)
        plan = ours.plan_of(self.one_per_core, self.store)
        needs = plan.tasks[plan.cells[0].key].needs
        dataset = ours.output(plan.datasets["imdb"], self.store)
        words = dataset.json("words.json")
        table = ours.vectors(needs["vectors"][0], self.store)
        known = {word: table[word] for word in words if word in table}  # sending all takes time
        labels = list(map(str, dataset.array("labels.npy")))
        tested = dataset.array("folds.npy")[0] == Role.TEST
        lines = ours.as_lines(needs["tokens"], self.store, self.scratch / "reviews.txt")
        yield "plain", cost(plain.lstm_job, lines, labels, tested, known, plain.CORES)

    def study(self) -> Costs:
        reviews, corpus, store = self._reviews(REVIEWS), self.news[-1], self.scratch / "study"
        study = self.base | {
            "corpus": {"path": str(corpus), "text": "content"},
            "seeds": 2,
        }
        yield "stembench", cost(ours.study_job, study, store)
        yield "plain", cost(plain.study_job, [corpus], reviews, 2)

        (self.scratch / "study.yaml").write_text(json.dumps(study))
        again = ["run", "study.yaml", f"--store={store}"]
        self._command(again)  # the first writes the report
        yield "stembench, again", self._command(again)
        yield "stembench --help", self._command(["--help"])

    def _normalising(self, store: str) -> Cost:
        # A study needs a dataset, but these rows are about the corpus.
        study = self.base | {"datasets": {"few": str(self._reviews(100))}}
        return cost(ours.stages_job, study, self.scratch / store, PREPARING)

    def _reviews(self, rows: int) -> Path:
        path = self.scratch / f"reviews-{rows}.csv"
        pd.read_csv(self.imdb, nrows=rows).to_csv(path, index=False)
        return path

    def _command(self, arguments: list[str]) -> Cost:
        start, command = time.monotonic(), [sys.executable, "-m", "stembench", *arguments]
        subprocess.run(command, cwd=self.scratch, check=True, capture_output=True)
        return Cost(time.monotonic() - start, 0, None)


@click.command()
@click.argument("data", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("rows", nargs=-1, type=click.Choice(ROWS))
def main(data: Path, rows: tuple[str, ...]) -> None:
    """DATA holds news/*.csv with `content`, and imdb/*.csv with `review` and `sentiment`."""
    print(f"On {plain.CORES} cores. Ratios are to stembench.\n")
    print("| Row | Way | Seconds | Ratio | Peak MB | Ratio | Accuracy |\n" + "|---" * 7 + "|")
    with TemporaryDirectory(prefix="stembench-") as scratch:
        bench = Bench(data, Path(scratch))
        for row in sorted(set(rows or ROWS), key=ROWS.index):  # `lstm` would do `embed`'s work
            first = None
            for way, own in getattr(bench, row)():
                first = first or own
                ratios = ["", "", ""]
                if own.memory:
                    times, memory = own.seconds / first.seconds, own.memory / first.memory
                    ratios = [f"{times:.2f}", f"{own.memory / 1e6:,.0f}", f"{memory:.2f}"]
                accuracy = f"{own.accuracy:.1%}" if own.accuracy else ""
                cells = [row, way, f"{own.seconds:,.1f}", *ratios, accuracy]
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

import csv
import json
import random
import subprocess
import sys
from pathlib import Path

from stembench.planner import make_plan
from stembench.store import Store
from stembench.study_file import parse_study
from stembench.task_runner import run_task
from stembench.workspace import Output

COMMAND = [sys.executable, "-m", "stembench"]

LEANINGS = {
    "positive": "loved loving loves delighted delights charming charmed wonderful superb",
    "negative": "hated hating hates bored boring annoyed annoying dreadful awful",
    "neutral": "watched watching noted noting ordinary plain usual average routine",
}
FILLER = "the a film films actor actors was were story stories and it scene scenes ends ending"

TINY_MODELS = {
    "word2vec": {"dimensions": 16, "epochs": 20, "min_count": 2, "sample": 0},
    "lstm": {"units": 8, "epochs": 6, "batch_size": 16, "learning_rate": 0.03},
}


def reviews(rows=200, seed=0, classes=("positive", "negative")):
    """Made-up reviews that a model can learn, with enough noise that it makes mistakes."""
    draw = random.Random(seed)
    for row in range(rows):
        label = classes[row % len(classes)]
        leanings = [label if draw.random() < 0.85 else draw.choice(classes) for _ in range(4)]
        words = [draw.choice(LEANINGS[leaning].split()) for leaning in leanings]
        words += draw.choices(FILLER.split(), k=draw.randint(4, 12))
        draw.shuffle(words)
        yield " ".join(words).capitalize() + ".", label


def write_csv(path, rows, header=("review", "sentiment"), **dialect):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path


def write_reviews(path, **options):
    return write_csv(path, reviews(**options))


def study(**changes):
    usual = {"methods": ["porter"], "folds": 1, "language": "english"}
    return {"datasets": {"reviews": "reviews.csv"}, **usual, **changes}


def write_study(path="study.yaml", **changes):
    Path(path).write_text(json.dumps(study(**changes)))
    return str(path)


def stembench(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )


def plan_of(store="store", **changes):
    return make_plan(parse_study(study(**changes)), Path(), Store(store))


def run_here(store="store", **changes):
    """Run a study's tasks in this process, which spares each test a worker's start."""
    plan = plan_of(store, **changes)
    for task in plan.tasks.values():
        run_task(task, Store(store), lambda share: None)
    return plan


def output(key, store="store"):
    opened = Store(store)
    return Output(opened, opened.manifest(key), Path("fetched"))


def outputs(plan, stage, store="store"):
    return [output(key, store) for key, task in plan.tasks.items() if task.stage == stage]


def scores(plan, store="store"):
    """Every cell's scores for every test row, which say more than its predictions."""
    return {cell.key: output(cell.key, store).array("scores.npy").tolist() for cell in plan.cells}

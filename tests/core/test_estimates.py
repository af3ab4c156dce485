import json
from pathlib import Path

import pytest

from stembench.local.forecast import Forecast
from tests.core.made_up import command, finished
from tests.helpers import plan_of, write_reviews, write_study

pytestmark = pytest.mark.usefixtures("here")
SECONDS = {"prepare": 2, "normalise": 3, "embed": 50, "classify": 100}


def planned(**changes):
    """The seconds of the tasks that are left, their total, and the text's last line."""
    arguments = ["plan", write_study(**changes), "--store=store"]
    answer = json.loads(command(*arguments, "--json"))
    left = [task["seconds"] for task in answer["tasks"] if not task["done"]]
    assert answer["untimed"] == left.count(None)
    return left, answer["seconds"], command(*arguments).splitlines()[-1]


def test_time_comes_from_like_tasks():
    left, total, line = planned()
    assert (left, total, line[:21]) == ([None] * 5, None, "The time is not known")
    finished(seconds=SECONDS)
    assert planned() == ([], 0, "0 of 5 tasks to run.")
    left, total, line = planned(methods=["lancaster"])
    assert (left, total, line[:16]) == ([3, 100], 103, "About 2 min left")
    left, total, line = planned(methods=["lancaster"], classifiers=["lstm"], seeds=1)
    assert (left, total, line[:12]) == ([None, None, 3, None, None], 3, "At least 3 s")


def test_the_same_settings_are_the_best_guide():
    lstm = {"methods": [], "classifiers": ["lstm"]}
    finished(seconds=SECONDS, seeds=1, **lstm)
    finished(seconds={"classify": 7}, seeds=1, lstm={"epochs": 1}, **lstm)
    assert planned(seeds=2, **lstm)[0] == [50, 100]
    assert planned(seeds=2, lstm={"epochs": 1}, **lstm)[0] == [50, 7]


def test_time_grows_with_the_input_but_is_not_guessed_from_a_tiny_one():
    finished(seconds=SECONDS)
    growth = (
        Path(write_reviews("more.csv", rows=800)).stat().st_size
        / Path("reviews.csv").stat().st_size
    )
    left, _, _ = planned(datasets={"more": "more.csv"}, methods=[])
    assert left == pytest.approx([2 * growth, 3 * growth, 100 * growth], abs=0.01)
    assert planned(datasets={"huge": write_reviews("huge.csv", rows=8000)})[1] is None


def test_a_run_starts_from_the_estimates_and_then_trusts_its_own_clock():
    now = 0
    forecast = Forecast(lambda: now)
    first, second = (task for task in plan_of().tasks.values() if task.stage == "classify")
    forecast.expect({first.key: 30, second.key: 30})
    assert forecast.describe([first, second], jobs=1) == "about 60 s left"
    forecast.start(first)
    now = 10
    forecast.finish(first)
    assert forecast.describe([second], jobs=1) == "about 10 s left"

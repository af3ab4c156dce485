import pytest

from stembench.local.scheduler import _turn
from tests.helpers import plan_of


@pytest.mark.usefixtures("here")
def test_quick_tasks_come_first_and_then_each_seed_with_its_longest_first():
    plan = plan_of(methods=[], embeddings=["cbow", "skipgram"], seeds=2)
    tasks = sorted(plan.tasks.values(), key=_turn)
    assert [task.name.replace(" reviews none", "") for task in tasks] == [
        *("prepare reviews", "normalise", "classify linear"),
        *("embed skipgram seed 1", "embed cbow seed 1"),
        *("classify lstm cbow seed 1", "classify lstm skipgram seed 1"),
        *("embed skipgram seed 2", "embed cbow seed 2"),
        *("classify lstm cbow seed 2", "classify lstm skipgram seed 2"),
    ]

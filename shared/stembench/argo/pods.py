"""Shares the tasks that are not done among pods, and sorts the pods into the workflow's loops."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache

from stembench.plan import Plan, Pod, Task

# The lists that the chart's WorkflowTemplate loops over. Argo starts them in order of name,
# so pods that wait for a GPU never hold up the quick classifiers.
LOOPS = ("prepare", "normalise", "bag-of-words", "cell", "neural", "cell-gpu", "neural-gpu")

# Quick tasks share a pod until their inputs add up to this, which is some seconds of work.
BYTES_PER_POD = 16 << 20
MOST_TASKS_PER_POD = 32


def assign(
    plan: Plan, done: Collection[str], gpu: bool
) -> tuple[dict[str, Pod], dict[str, list[str]]]:
    """Return the pods by name, and the names in each loop."""
    pods: dict[str, Pod] = {}
    loops: dict[str, list[str]] = {name: [] for name in LOOPS}
    device = "-gpu" if gpu else ""

    def add(tasks: list[Task]) -> str:
        # Argo reads brackets, braces and dots in a name as its own syntax.
        name = "-".join(re.findall(r"\w+", tasks[0].name)[1:])[-60:].lstrip("-")
        name += f"+{len(tasks) - 1}" * (len(tasks) > 1)
        if name in pods:
            name += f"-{tasks[0].key}"
        pods[name] = Pod(keys=[task.key for task in tasks])
        return name

    quick = defaultdict(list)
    cells: dict[str, Pod] = {}  # by the key of their embed task
    for task in (task for key, task in plan.tasks.items() if key not in done):
        if not task.is_slow:
            quick["bag-of-words" if task.stage == "classify" else task.stage].append(task)
        elif task.stage == "embed":
            loops["cell" + device].append(name := add([task]))
            cells[task.key] = pods[name]
        elif cell := cells.get(task.needs["vectors"][0]):
            cell.then.append(add([task]))
        else:
            loops["neural" + device].append(add([task]))
    for loop, tasks in quick.items():
        loops[loop] = [add(group) for group in _shared(tasks, plan)]
    return pods, loops


def _shared(tasks: list[Task], plan: Plan) -> Iterator[list[Task]]:
    @cache
    def size(key: str) -> int:
        task = plan.tasks[key]
        own = sum(file.size for files in task.files.values() for file in files)
        return own + max(map(size, task.needed), default=0)

    group: list[Task] = []
    for task in tasks:
        total = sum(size(member.key) for member in [*group, task])
        if group and (total > BYTES_PER_POD or len(group) == MOST_TASKS_PER_POD):
            yield group
            group = []
        group.append(task)
    yield group

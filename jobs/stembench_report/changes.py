"""Says what differs between two reports on one study."""

from stembench.earlier import filled
from stembench_report.collect import GROUP
from stembench_report.stored import Json


def changes(before: Json, now: Json) -> Json:
    old, new = _files(before), _files(now)
    was, becomes = _accuracy(before), _accuracy(now)
    settings = filled(before["study"])
    return {
        "method_before": before["recommendation"]["method"],
        "files": {
            "added": [name for name in new if name not in old],
            "changed": [name for name in new if old.get(name, new[name]) != new[name]],
            "removed": [name for name in old if name not in new],
        },
        "settings": [key for key in now["study"] if _differs(key, settings, now["study"])],
        "accuracy": [
            {
                **dict(zip(GROUP, group, strict=True)),
                "before": was.get(group),
                "now": becomes.get(group),
            }
            for group in becomes | was
            if was.get(group) != becomes.get(group)
        ],
    }


def _differs(key: str, before: Json, now: Json) -> bool:
    """A setting that did not exist before has not changed."""
    old, new = before.get(key, now[key]), now[key]
    if key != "datasets" and isinstance(old, dict) and isinstance(new, dict):
        old = new | old
    return bool(old != new)


def _files(results: Json) -> dict[str, str]:
    labelled = [file for dataset in results["datasets"].values() for file in dataset["files"]]
    others = results["corpus_files"] + results.get("vector_files", [])
    return {file["location"]: file["sha256"] for file in labelled + others}


def _accuracy(results: Json) -> dict[tuple[str, ...], float]:
    return {
        tuple(entry[name] for name in GROUP): entry["accuracy"]["mean"]
        for entry in results["summary"]
    }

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
        "settings": [key for key, value in now["study"].items() if settings.get(key) != value],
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


def _files(results: Json) -> dict[str, str]:
    labelled = [file for dataset in results["datasets"].values() for file in dataset["files"]]
    return {file["location"]: file["sha256"] for file in labelled + results["corpus_files"]}


def _accuracy(results: Json) -> dict[tuple[str, ...], float]:
    return {
        tuple(entry[name] for name in GROUP): entry["accuracy"]["mean"]
        for entry in results["summary"]
    }

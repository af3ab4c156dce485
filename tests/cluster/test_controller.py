"""What Argo's controller makes of the chart. No pod here needs to start."""

import base64
import json
import uuid

import pytest

from tests.cluster.release import NOWHERE, ROOT, STAGES, eventually, main_of


def test_each_stage_is_admitted_as_restricted_and_only_one_asks_for_a_gpu(release):
    release.install(stages=NOWHERE)
    names = {stage: release.start_at(stage) for stage in STAGES[:-1]}
    names["report"] = release.start_at("plan")
    eventually(lambda: release.pods(names["report"]))
    release.argo("stop", names["report"])
    for stage, name in names.items():
        [pod] = eventually(lambda: release.pods(name, stage))  # noqa: B023
        asks = "nvidia.com/gpu" in main_of(pod)["resources"]["limits"]
        assert asks == ("--gpu" in main_of(pod)["args"]) == (stage == "classify-gpu")
        assert "{{" not in json.dumps(main_of(pod))
    everything = json.dumps(release.get("workflows,workflowtemplates,pods"))
    assert not any(key in everything for key in release.keys().values())


@pytest.mark.parametrize("file", ["full.yaml", "demo.yaml"])
def test_parameters_reach_the_first_pod_as_they_were_given(release, file):
    release.install(stages=NOWHERE)
    odd = 'a b; $(AWS_SECRET_ACCESS_KEY) `id` "c" \\n é.csv'
    name = release.submit(ROOT / "argo" / file, dataset=odd)
    [pod] = eventually(lambda: release.pods(name))
    arguments = main_of(pod)["args"]
    assert "$(" not in " ".join(arguments)
    [encoded] = (word.split("=", 1)[1] for word in arguments if word.startswith("--parameters="))
    given = {item["name"]: item["value"] for item in json.loads(base64.b64decode(encoded))}
    assert given["dataset"] == odd


def test_retries_get_more_memory_only_for_want_of_it_and_the_last_changes_pool(release):
    """The test marks each waiting pod as failed, with a message that a kubelet would give."""
    release.install(stages=NOWHERE, retry={"limit": 2, "lastNodeSelector": {"pool": "steady"}})
    name, seen = release.start_at("embed"), []
    for message in ("The node was low on resource: memory.", "imminent node shutdown", "lost"):
        [pod] = eventually(
            lambda: [p for p in release.pods(name, "embed") if p["status"]["phase"] == "Pending"]
        )
        memory = main_of(pod)["resources"]["limits"]["memory"]
        seen.append((memory, pod["spec"]["nodeSelector"]["pool"]))
        failed = json.dumps({"status": {"phase": "Failed", "message": message}})
        release.kubectl(
            "patch", "pod", pod["metadata"]["name"], "--subresource=status", "-p", failed
        )
    assert seen == [("2Gi", "absent"), ("4Gi", "absent"), ("2Gi", "steady")]
    eventually(lambda: release.pods(name, "report"))
    assert len(release.attempts(name, "embed")) == 3


def test_deadlines_end_a_workflow_whose_pods_can_never_be_scheduled(release):
    release.install(stages=NOWHERE, deadlineSeconds=15, reportDeadlineSeconds=15)
    name = release.submit(ROOT / "argo/demo.yaml")

    def has_ended():
        # Argo sees a deadline only when it next looks at the workflow, which any change prompts.
        release.kubectl("annotate", "wf", name, "--overwrite", f"nudge={uuid.uuid4()}")
        return release.phase(name) == "Failed"

    eventually(has_ended)
    assert "deadline" in release.attempts(name, "plan")[0]["message"]
    assert release.pods(name, "report")
    assert {node["message"] for node in release.attempts(name, "report")} == {"timeout"}


def test_the_schedule_fires_and_never_overlaps(release):
    study = {"datasets": {"reviews": "reviews.csv"}}
    release.install(stages=NOWHERE, schedule={"enabled": True, "cron": "@every 5s", "study": study})
    [workflow] = eventually(lambda: release.get("workflows"))
    [given] = (p for p in workflow["spec"]["arguments"]["parameters"] if p["name"] == "study")
    assert json.loads(given["value"]) == {"name": "scheduled", **study}
    with pytest.raises(AssertionError, match="never happened"):
        eventually(lambda: len(release.get("workflows")) > 1, seconds=20)
    release.argo("terminate", workflow["metadata"]["name"])
    eventually(lambda: len(release.get("workflows")) > 1)

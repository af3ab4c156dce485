"""What Argo's controller makes of the chart. No pod here needs to start."""

import base64
import json
import uuid

import pytest

from tests.cluster.release import ROOT, eventually, main_of

STAGES = ["plan", "prepare", "normalise", "embed", "classify", "classify-gpu", "report"]
NOWHERE = {stage: {"nodeSelector": {"pool": "absent"}} for stage in STAGES}


def start_at(release, template):
    source = ["--from=workflowtemplate/stembench", f"--entrypoint={template}"]
    return release.submit(*source, plan="a-plan", pod="a-pod")


def test_each_stage_is_admitted_as_restricted_and_only_one_asks_for_a_gpu(release):
    release.install(stages=NOWHERE)
    names = {stage: start_at(release, stage) for stage in STAGES[:-1]}
    names["report"] = start_at(release, "plan")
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


def test_a_lost_pod_is_retried_and_the_last_retry_changes_pool(release):
    release.install(stages=NOWHERE, retry={"limit": 2, "lastNodeSelector": {"pool": "steady"}})
    name, pools = start_at(release, "embed"), []
    for _ in range(3):
        [pod] = eventually(lambda: release.pods(name, "embed"))
        pools.append(pod["spec"]["nodeSelector"]["pool"])
        assert main_of(pod)["resources"]["limits"]["memory"] == "2Gi"
        release.kubectl("delete", "pod", pod["metadata"]["name"])
    assert pools == ["absent", "absent", "steady"]
    eventually(lambda: release.pods(name, "report"))
    assert len(release.attempts(name, "embed")) == 3


def test_deadlines_end_a_workflow_whose_pods_can_never_be_scheduled(release):
    release.install(stages=NOWHERE, deadlineSeconds=5, reportDeadlineSeconds=10)
    name = release.submit(ROOT / "argo/demo.yaml")
    eventually(lambda: release.pods(name, "report"))
    assert "deadline" in release.attempts(name, "plan")[0]["message"]

    def has_ended():
        # Argo sees a timeout only when it next looks at the workflow, which any change prompts.
        release.kubectl("annotate", "wf", name, "--overwrite", f"nudge={uuid.uuid4()}")
        return release.get("wf", name)["status"]["phase"] == "Failed"

    eventually(has_ended, 120)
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

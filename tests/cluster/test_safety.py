"""What the chart refuses, whom MinIO admits, and what a cloud needs of the pods."""

import json
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from tests.cluster.release import CHART, NOWHERE, OWN_NODE, STAGES, call, eventually, main_of

KNOCK = """
import socket, sys, time
time.sleep(10)  # an enforcer takes a moment to hear of a new pod
socket.setdefaulttimeout(5)
sys.exit(socket.socket().connect_ex((sys.argv[1], 9000)) and 7)
"""


def rendered(values):
    text = call("helm", "template", CHART, "--set", f"images.registry=example,{values}")
    [spec] = (one["spec"] for one in YAML().load_all(text) if one["kind"] == "WorkflowTemplate")
    return spec, {template["name"]: template for template in spec["templates"]}


def controller(release, version):
    image = f"--image=example/workflow-controller:{version}"
    release.kubectl("create", "deployment", f"argo-{version}", image, "--replicas=0")


def dry_install(release, *options):
    command = ["helm", "install", "stembench", CHART, "-n", release.namespace, "--dry-run=server"]
    command += ["--set=images.registry=example", *options]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stderr if done.returncode else "installed"


@pytest.fixture
def pretend_argo(other):
    if not OWN_NODE:
        pytest.skip("the cluster's own Argo would be found too")
    yield other
    other.kubectl("delete", "deployments", "--all")


def test_an_argo_that_is_too_old_is_found_and_refused(pretend_argo):
    controller(pretend_argo, "v3.6.10")
    assert "needs Argo Workflows 3.7 or later, and this is v3.6" in dry_install(pretend_argo)
    controller(pretend_argo, "v3.7.0")
    assert dry_install(pretend_argo) == "installed"


def test_an_argo_with_initless_pods_is_found(pretend_argo):
    controller(pretend_argo, "v4.1.2")
    assert dry_install(pretend_argo) == "installed"
    setting = "--from-literal=initlessPod=enabled: true"
    pretend_argo.kubectl("create", "configmap", "workflow-controller-configmap", setting)
    assert "Set argo.initlessPod=true" in dry_install(pretend_argo)
    assert dry_install(pretend_argo, "--set=argo.initlessPod=true") == "installed"
    patch = YAML().load(rendered("argo.initlessPod=true")[0]["podSpecPatch"])
    assert [one["name"] for kind in patch.values() for one in kind] == ["supervisor"]


def test_an_installer_who_may_not_look_for_argo_is_told_what_to_set(other):
    other.kubectl("create", "rolebinding", "own", "--clusterrole=cluster-admin", "--user=tenant")
    assert "set argo.version" in dry_install(other, "--kube-as-user=tenant")
    assert dry_install(other, "--kube-as-user=tenant", "--set=argo.version=4.0.10") == "installed"


@pytest.mark.skipif(not OWN_NODE, reason="not every cluster enforces NetworkPolicies")
def test_minio_admits_the_releases_pods_and_no_others(release, other):
    def knock(place, labels):
        server = f"stembench-minio.{release.namespace}.svc"
        command = ["python", "-c", KNOCK, server]
        return place.run_pod("report", {"command": command}, labels)[0]

    own = {"stembench/release": "stembench"}
    assert knock(release, own) == 0
    assert knock(release, {"stembench/release": "another"}) == 7
    assert knock(other, own) == 7


def test_the_stores_endpoint_leaves_a_service_accounts_login_alone():
    _, templates = rendered("store.url=s3://lab,store.endpoint=http://127.0.0.1:9")
    env = {item["name"]: item["value"] for item in templates["embed"]["container"]["env"]}
    env |= {"AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b"}
    env |= {"AWS_EC2_METADATA_DISABLED": "true"}
    addresses = "import boto3; print(*(boto3.client(s).meta.endpoint_url for s in ('s3', 'sts')))"
    s3, sts = call(sys.executable, "-c", addresses, env=env).split()
    assert (s3, sts.endswith(".amazonaws.com")) == ("http://127.0.0.1:9", True)


def test_no_region_is_assumed_and_argo_uploads_nothing():
    spec, templates = rendered("store.url=s3://lab")
    assert "region" not in json.dumps(spec).lower()
    assert not any("artifacts" in one.get("outputs", {}) for one in templates.values())


def test_a_stage_gets_its_own_variables_and_volumes_over_those_of_every_stage(release):
    def mounted(name):
        volume = {"name": name, "configMap": {"name": "kube-root-ca.crt"}}
        return {"volumes": [volume], "volumeMounts": [{"name": name, "mountPath": f"/{name}"}]}

    def proxy(value):
        return {"env": [{"name": "HTTPS_PROXY", "value": value}]}

    own = NOWHERE["embed"] | proxy("own") | mounted("extra")
    release.install(stages=NOWHERE | {"embed": own}, everyStage=proxy("all") | mounted("ca"))
    for stage, name in {stage: release.start_at(stage) for stage in STAGES[:-1]}.items():
        [pod] = eventually(lambda: release.pods(name, stage))  # noqa: B023
        values = [item["value"] for item in main_of(pod)["env"] if item["name"] == "HTTPS_PROXY"]
        paths = {item["mountPath"] for item in main_of(pod)["volumeMounts"]} & {"/ca", "/extra"}
        expected = (["own"], {"/ca", "/extra"}) if stage == "embed" else (["all"], {"/ca"})
        assert (values, paths) == expected


def test_the_gpu_image_finds_a_driver_where_gke_mounts_it(release):
    """Any library stands in for the driver, under its name."""
    script = """
        cp /usr/lib/*/libz.so.1 /usr/local/nvidia/lib64/libcuda.so.1
        python -c 'import ctypes; ctypes.CDLL("libcuda.so.1")'
    """
    mounts = [{"name": "scratch", "mountPath": "/usr/local/nvidia/lib64"}]
    container = {"command": ["sh", "-ec", script], "volumeMounts": mounts}
    assert release.run_pod("classify-gpu", container) == (0, "")

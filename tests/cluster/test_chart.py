import json
import subprocess

import pytest

from stembench import __version__
from tests.cluster.release import CHART, OWN_NODE, REGISTRY, ROOT, call, eventually, main_of
from tests.helpers import stembench

SCHEDULE = "schedule.enabled=true,schedule.study.datasets.d=d.csv"


@pytest.mark.parametrize("values", [SCHEDULE, "store.url=s3://lab/x,instanceID=team"])
def test_helm_and_argo_find_no_fault(values, tmp_path):
    options = [CHART, "--set", f"images.registry=example,{values}"]
    call("helm", "lint", "--strict", *options)
    call("helm", "template", *options, "--output-dir", tmp_path)
    rendered = tmp_path / "stembench/templates"
    workflows = [rendered / "workflow-template.yaml", *rendered.glob("schedule.yaml")]
    call("argo", "lint", "--offline", *workflows, ROOT / "argo/full.yaml", ROOT / "argo/demo.yaml")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("images.registry=", "Set images.registry"),
        ("paralelism=3", "paralelism"),
        ("stages.embed.memory=2GB", "memory"),
        ("store.existingSecret=keys", "Set store.url too"),
        ("everyStage.env[0].name=A,everyStage.env[0].value=300", "want string"),
        ("argo.version=v3.6.10", "needs Argo Workflows 3.7"),
        (
            "store.url=s3://lab,store.endpoint=https://storage.googleapis.com",
            "cannot hold the store",
        ),
        ("inputs.endpoint=http://example", "needs inputs.existingSecret or inputs.public"),
        ("schedule.enabled=true", "needs `datasets`"),
    ],
)
def test_wrong_values_are_refused(values, message):
    command = ["helm", "template", CHART, "--set", "images.registry=example", "--set", values]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode != 0
    assert message in refused.stderr


def test_helm_test_starts_each_image_and_writes_to_the_store(release):
    call("helm", "test", "stembench", "-n", release.namespace, "--timeout=15m")
    for image in ("normalise", "embed", "classify", "classify-gpu", "report"):
        assert "wrote to s3://stembench" in release.kubectl("logs", f"stembench-test-{image}")


def test_keys_and_data_outlive_an_upgrade_and_a_restart(release, here):
    keys = release.keys()
    uploaded = stembench("upload", "reviews.csv", "--to", "kept", "-n", release.namespace)
    assert uploaded.stdout == "s3://stembench/inputs/kept/reviews.csv\n", uploaded.stderr
    release.install(podAnnotations={"restart": "now"})
    assert release.keys() == keys
    with release.store() as store:
        assert store.files.read("inputs/kept/reviews.csv") == (here / "reviews.csv").read_bytes()


def test_a_large_file_passes_through_the_tunnel(release, tmp_path):
    content = bytes(range(256)) * 100_000
    (tmp_path / "large").write_bytes(content)
    with release.store() as store:
        store.files.upload("large", tmp_path / "large")
        assert store.files.read("large") == content


def test_pods_may_report_to_argo_and_do_nothing_else(release):
    def rights(account):
        user = f"--as=system:serviceaccount:{release.namespace}:{account}"
        lines = release.kubectl("auth", "can-i", "--list", "--no-headers", user).splitlines()
        return {" ".join(line.split()) for line in lines}

    extra = rights("stembench") - rights("default")
    assert extra == {"workflowtaskresults.argoproj.io [] [] [create patch]"}


@pytest.mark.skipif(not OWN_NODE, reason="it needs the test cluster's second Argo controller")
def test_a_cluster_that_has_its_own_bucket_account_and_argo_instance(release, other):
    peer = {"matchLabels": {"kubernetes.io/metadata.name": other.namespace}}
    release.install(minio={"allowFrom": [{"namespaceSelector": peer}]})
    keys = [f"--from-literal={name}={value}" for name, value in release.keys().items()]
    other.kubectl("create", "secret", "generic", "keys", *keys)
    other.kubectl("create", "serviceaccount", "ours")
    digest = call(
        *("curl", "-sfI", "--noproxy", "*", "-o", "/dev/null"),
        *("-H", "Accept: application/vnd.oci.image.manifest.v1+json"),
        *("-w", "%header{docker-content-digest}"),
        f"http://{REGISTRY}/v2/stembench-normalise/manifests/{__version__}",
    )
    server = f"http://stembench-minio.{release.namespace}.svc:9000"
    other.install(
        store={"url": "s3://stembench/team", "endpoint": server, "existingSecret": "keys"},
        inputs={"url": "s3://lab/data", "endpoint": server, "existingSecret": "keys"},
        images={"digests": {"normalise": digest}, "pullSecrets": ["registry"]},
        serviceAccount={"existing": "ours"},
        instanceID="team",
        podLabels={"team": "nlp"},
        podAnnotations={"cost-centre": "7"},
        testGpuImage=False,
    )
    assert other.get("deployments,persistentvolumeclaims") == []
    call("helm", "test", "stembench", "-n", other.namespace)

    name = other.submit(dataset="reviews.csv")
    [pod] = eventually(lambda: other.pods(name))
    assert main_of(pod)["image"] == f"{REGISTRY}/stembench-normalise@{digest}"
    assert {"--inputs=s3://lab/data", "--store=s3://stembench/team"} <= set(main_of(pod)["args"])
    assert "STEMBENCH_INPUTS_SECRET_ACCESS_KEY" in json.dumps(main_of(pod)["env"])
    assert pod["spec"]["serviceAccountName"] == "ours"
    assert pod["spec"]["imagePullSecrets"] == [{"name": "registry"}]
    assert pod["metadata"]["labels"]["team"] == "nlp"
    assert pod["metadata"]["annotations"]["cost-centre"] == "7"

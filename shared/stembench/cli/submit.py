"""stembench submit, and stembench follow"""

import json
import re
import shlex
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stembench.cli import common

if TYPE_CHECKING:
    from stembench.client.cluster import Cluster


@click.command()
@common.study_argument
@common.out_option
@common.texts_option
@click.option("--gpu", is_flag=True, help="Train the LSTMs and CNNs on GPUs.")
@common.cluster_options
def submit(study: Path, out: Path | None, no_texts: bool, gpu: bool, **place: Any) -> None:
    """Run a study on a Kubernetes cluster, and fetch its report."""
    from stembench.client.cluster import Cluster
    from stembench.client.uploads import check_local_datasets, upload_inputs
    from stembench.study_file import load_study

    parsed = load_study(study)
    check_local_datasets(parsed, study.parent)
    cluster = Cluster(**place)
    with cluster.store() as store:
        values = upload_inputs(parsed, study.parent, store, common.tell)
    common.hide_texts(values, no_texts)
    prefix = "-".join(re.findall("[a-z0-9]+", parsed.name.lower()))[:30].strip("-") or "study"
    # Argo would take two braces in a user's text for the start of a variable.
    text = json.dumps(values, ensure_ascii=False).replace("{{", r"\u007b\u007b")
    name = cluster.submit(prefix, {"study": text, "gpu": json.dumps(gpu)})
    common.tell(f"Submitted {name} to the namespace {cluster.namespace}.")
    _follow(cluster, name, out, place)


@click.command()
@click.argument("workflow")
@common.out_option
@common.cluster_options
def follow(workflow: str, out: Path | None, **place: Any) -> None:
    """Wait for a workflow on the cluster, and fetch its report."""
    from stembench.client.cluster import Cluster

    _follow(Cluster(**place), workflow, out, place)


def _follow(cluster: "Cluster", name: str, out: Path | None, place: dict[str, Any]) -> None:
    from stembench.client.follow import await_end, failure, fetch_report

    try:
        workflow = await_end(cluster, name, common.tell)
        report = fetch_report(cluster, workflow, out)
    except KeyboardInterrupt:
        options = [f"--{key}={value}" for key, value in {**place, "out": out}.items() if value]
        command = shlex.join(["stembench", "follow", name, *options])
        common.tell(f"\nThe workflow goes on. To come back to it:\n  {command}")
        sys.exit(128 + signal.SIGINT)
    if report:
        common.show(*report)
    if error := failure(workflow):
        raise error

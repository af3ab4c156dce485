"""stembench submit, and stembench follow"""

import json
import re
import shlex
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stembench import defaults
from stembench.cli import common
from stembench.errors import StembenchError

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
    common.checked_out(out, parsed.name)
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
    _follow(cluster, name, out)


@click.command()
@click.argument("workflow")
@common.out_option
@common.cluster_options
def follow(workflow: str, out: Path | None, **place: Any) -> None:
    """Wait for a workflow on the cluster, and fetch its report."""
    from stembench.client.cluster import Cluster

    _follow(Cluster(**place), workflow, out)


def _follow(cluster: "Cluster", name: str, out: Path | None) -> None:
    from stembench.client import follow as following

    # With the context by name, as the current one may be another by then.
    place = {"context": cluster.context, "namespace": cluster.namespace, "out": out}
    if cluster.template != defaults.TEMPLATE:
        place["template"] = cluster.template
    options = [f"--{key}={value}" for key, value in place.items() if value]
    way_back = f"To come back to it:\n  {shlex.join(['stembench', 'follow', name, *options])}"
    try:
        report, error = following.follow(cluster, name, out, common.tell)
    except KeyboardInterrupt:
        common.tell(f"\nThe workflow goes on. {way_back}")
        sys.exit(128 + signal.SIGINT)
    except StembenchError as fault:
        raise type(fault)(f"{fault}\nThe workflow is not affected. {way_back}") from None
    if report:
        common.show(*report)
    if error:
        raise error

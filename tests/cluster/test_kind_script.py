"""What `make cluster` asks of its programs. These only note their arguments: no kind runs here."""

import os
import re
import shutil

import pytest

from tests.cluster.release import ROOT, call

RECORDER = """#!/bin/sh
echo "$(basename "$0") $*" >>"$LOG"
[ "$1" != version ] || echo arm64
"""


@pytest.fixture
def commands_of(tmp_path):
    for folder in ("argo", "images", "charts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "Makefile", tmp_path)
    programs = tmp_path / ".venv/bin"
    programs.mkdir(parents=True)
    for name in ("docker", "kind", "kubectl", "helm", "argo", "stembench"):
        (programs / name).write_text(RECORDER)
        (programs / name).chmod(0o755)

    def commands_of(*command):
        log = tmp_path / "log"
        call(*command, cwd=tmp_path, env={"PATH": f"{programs}:{os.defpath}", "LOG": log})
        return log.read_text()

    return commands_of


def test_the_node_and_argo_are_pinned_and_images_suit_this_machine(commands_of):
    commands = commands_of("argo/kind-cluster")
    assert re.search(r"kind create cluster .*--image kindest/node:v[\d.]+@sha256:\w{64} ", commands)
    version = re.search(r"download/v([\d.]+)/install.yaml", commands)[1]
    assert tuple(map(int, version.split("."))) >= (4, 0, 8)
    assert re.findall(r"--platform (\S+)", commands) == ["linux/arm64"] * 5


def test_images_for_a_cloud_do_not_follow_this_machine(commands_of):
    commands = commands_of("make", "images", "REGISTRY=example")
    assert re.findall(r"--platform (\S+)", commands) == ["linux/amd64"] * 6


def test_cluster_down_names_its_own_cluster(commands_of):
    assert commands_of("make", "cluster-down") == "kind delete cluster --name stembench\n"

"""Starts a one-node Kubernetes with Argo, then runs a command: node.py COMMAND...

`with-cluster` runs this as the first process of new namespaces, so nothing here has a route out,
and everything ends with it.
"""

import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

CACHE, REGISTRY = Path(os.environ["CACHE"]), os.environ["REGISTRY"]
MANIFESTS = CACHE / f"argo-{os.environ['ARGO_VERSION']}" / "manifests"
STATE = CACHE / "node"
ADDRESS, PODS, SERVICES = "10.201.0.1", "10.201.0.0/22", "10.202.0.0/24"
CERTIFICATE, KEY = STATE / "node.crt", STATE / "node.key"
INSTANCE_IDS = ("", "team")  # a controller for each
SMALL_WORKFLOW = 200_000  # bytes, past which the second controller compresses a workflow


def run(*command, **options):
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def start(*command, env=None, log=None, **flags):
    words = [*command, *(f"--{name.replace('_', '-')}={value}" for name, value in flags.items())]
    with (STATE / f"{log or command[0]}.log").open("w") as file:
        subprocess.Popen(words, stdout=file, stderr=file, env=os.environ | (env or {}))


def retry(*command):
    deadline = time.monotonic() + 300
    while subprocess.run(command, capture_output=True).returncode:
        if time.monotonic() > deadline:
            sys.exit(f"gave up on {' '.join(command)}; the logs are in {STATE}")
        time.sleep(1)


def save(name, content):
    path = STATE / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def create(kind, name, namespace=None, **fields):
    metadata = {"name": name, "namespace": namespace}
    resource = {"apiVersion": "v1", "kind": kind, "metadata": metadata, **fields}
    run("kubectl", "create", "--filename=-", input=json.dumps(resource))


def kubeconfig(name, token):
    server = {"server": f"https://{ADDRESS}:6443", "certificate-authority": str(CERTIFICATE)}
    return save(
        name,
        {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        },
    )


def shield_the_machine():
    run("mount", "--make-rshared", "/")
    run("mount", "-t", "sysfs", "none", "/sys")
    for folder in ("/run", "/var/log", "/var/lib", "/sys/fs/cgroup"):
        run("mount", "-t", "tmpfs", "none", folder)
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        if controllers := line.split(":")[1]:  # cgroup v1, from this process's group down
            folder = Path("/sys/fs/cgroup", controllers.removeprefix("name="))
            folder.mkdir()
            options = f"none,{controllers}" if "=" in controllers else controllers
            run("mount", "-t", "cgroup", "-o", options, "none", folder)

    # These options are the whole machine's. The kubelet leaves them if they look right already.
    for group in ("kernel", "vm"):
        run("mount", "--bind", "--read-only", f"/proc/sys/{group}", f"/proc/sys/{group}")
    wanted = {"vm/overcommit_memory": "1", "kernel/panic": "10", "kernel/panic_on_oops": "1"}
    for option, value in wanted.items():
        run("mount", "--bind", save(option, value), f"/proc/sys/{option}")


def make_network():
    run("hostname", "node")
    steps = [
        "link set lo up",
        "link add pods up type bridge",
        f"address add {ADDRESS}/22 dev pods",
        f"route add {SERVICES} dev pods",
    ]
    run("ip", "-batch", "-", input="\n".join(steps))
    bridge = {"type": "bridge", "bridge": "pods", "isDefaultGateway": True, "hairpinMode": True}
    bridge["ipam"] = {"type": "host-local", "subnet": PODS, "gateway": ADDRESS}
    save("cni/pods.conflist", {"cniVersion": "0.4.0", "name": "pods", "plugins": [bridge]})
    # Programs outside pods, such as Argo's server, find Services through the cluster's DNS too.
    resolver = save("resolv.conf", f"nameserver {ADDRESS}\nsearch cluster.local\noptions ndots:5\n")
    run("mount", "--bind", resolver, "/etc/resolv.conf")


def start_control_plane():
    names = f"subjectAltName=IP:{ADDRESS},IP:10.202.0.1,DNS:kubernetes.default.svc"
    request = "req -x509 -noenc -newkey rsa:2048 -subj /CN=node/O=system:masters"
    run(
        "openssl",
        *request.split(),
        "-addext",
        names,
        "-out",
        CERTIFICATE,
        "-keyout",
        KEY,
        stderr=subprocess.DEVNULL,
    )
    token = secrets.token_hex()
    admin = os.environ["KUBECONFIG"] = str(kubeconfig("admin.json", token))

    start("etcd", "--unsafe-no-fsync", data_dir=STATE / "etcd")
    start(
        "kube-apiserver",
        etcd_servers="http://127.0.0.1:2379",
        watch_cache="false",  # the cache refuses some watches on an etcd as old as conda-forge's
        advertise_address=ADDRESS,
        service_cluster_ip_range=SERVICES,
        authorization_mode="RBAC",
        token_auth_file=save("users.csv", f"{token},admin,1,system:masters\n"),
        tls_cert_file=CERTIFICATE,
        tls_private_key_file=KEY,
        service_account_issuer="https://kubernetes.default.svc",
        service_account_key_file=KEY,
        service_account_signing_key_file=KEY,
        kubelet_client_certificate=CERTIFICATE,
        kubelet_client_key=KEY,
        kubelet_preferred_address_types="InternalIP",
    )
    retry("kubectl", "get", "--raw=/readyz")
    alone = {"kubeconfig": admin, "leader_elect": "false"}
    start("kube-scheduler", **alone)
    start(
        "kube-controller-manager",
        **alone,
        root_ca_file=CERTIFICATE,
        service_account_private_key_file=KEY,
    )
    zone = f"bind {ADDRESS}\nkubernetes cluster.local {{\nkubeconfig {admin}\n}}"
    start("coredns", conf=save("Corefile", f". {{\n{zone}\n}}\n"))


def start_node():
    admin = os.environ["KUBECONFIG"]
    start("docker-registry", "serve", str(CACHE / "registry.yaml"))
    runtime = f"""
        version = 2
        root = "{STATE}/containerd"
        [plugins."io.containerd.grpc.v1.cri"]
        sandbox_image = "{REGISTRY}/pause:latest"
        disable_hugetlb_controller = true
        restrict_oom_score_adj = true
        cni.bin_dir = "/usr/lib/cni"
        cni.conf_dir = "{STATE}/cni"
    """
    start("containerd", config=save("containerd.toml", runtime))
    retry("ctr", "version")
    settings = {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "authentication": {"x509": {"clientCAFile": str(CERTIFICATE)}},
        "cgroupsPerQOS": False,
        "enforceNodeAllocatable": [],
        "failSwapOn": False,
        "clusterDNS": [ADDRESS],
        "clusterDomain": "cluster.local",
        "resolvConf": "",
        "serializeImagePulls": False,
        "registryPullQPS": 0,
        # The disk is shared with the rest of the machine, so its free share means little.
        "evictionHard": {"nodefs.available": "500Mi"},
        "imageGCHighThresholdPercent": 100,
    }
    start(
        "kubelet",
        kubeconfig=admin,
        config=save("kubelet.json", settings),
        node_ip=ADDRESS,
        root_dir=STATE / "kubelet",
    )
    retry("kubectl", "wait", "node/node", "--for=condition=Ready")
    # Zero leaves the machine's connection tracking as it is.
    untouched = ("max_per_core", "tcp_timeout_established", "tcp_timeout_close_wait")
    start(
        "kube-proxy",
        kubeconfig=admin,
        cluster_cidr=PODS,
        **{f"conntrack_{name}": 0 for name in untouched},
    )
    start(
        "kube-router",
        kubeconfig=admin,
        run_router="false",
        run_service_proxy="false",
        enable_cni="false",
        service_cluster_ip_range=SERVICES,
    )

    for number in range(8):  # there is no provisioner
        folder = STATE / f"volume-{number}"
        folder.mkdir()
        folder.chmod(0o777)
        spec = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "100Gi"}}
        create("PersistentVolume", folder.name, spec={**spec, "hostPath": {"path": str(folder)}})


def start_argo():
    """Run Argo's controller with no more rights than its own manifests give it."""
    create("Namespace", "argo")
    resources = run("kubectl", "kustomize", MANIFESTS / "cluster-install").split("\n---\n")
    no_pods = [resource for resource in resources if "\nkind: Deployment\n" not in resource]
    run("kubectl", "apply", "--server-side", "--filename=-", input="\n---\n".join(no_pods))
    retry("kubectl", "wait", "crd", "--all", "--for=condition=Established")
    token = run("kubectl", "create", "token", "argo", "--namespace=argo", "--duration=24h").strip()
    for number, instance in enumerate(INSTANCE_IDS):
        name = f"controller-{number}"
        settings = {"instanceID": instance, "metricsConfig": {"enabled": False}}
        create("ConfigMap", name, "argo", data={"config": json.dumps(settings)})
        env = {"LEADER_ELECTION_DISABLE": "true", "DEFAULT_REQUEUE_TIME": "2s"}
        start(
            "workflow-controller",
            log=name,
            env=env | ({"MAX_WORKFLOW_SIZE": str(SMALL_WORKFLOW)} if instance else {}),
            kubeconfig=kubeconfig("argo.json", token),
            namespace="argo",
            configmap=name,
            executor_image=f"{REGISTRY}/argoexec:latest",
        )


def main():
    STATE.mkdir()
    for step in (shield_the_machine, make_network, start_control_plane, start_node, start_argo):
        step()
    command = subprocess.Popen(sys.argv[1:], env=os.environ | {"STEMBENCH_TEST_OWN_NODE": "1"})
    while True:  # the first process must also collect every orphan
        pid, status = os.wait()
        if pid == command.pid:
            sys.exit(os.waitstatus_to_exitcode(status))


if __name__ == "__main__":
    main()

"""How large a workflow's object is, and so how many pods fit in Argo's limit.

kubectl get workflow NAME -o json | python -m benchmarks.workflow_size
"""

import base64
import gzip
import json
import sys
from typing import Any

from stembench.client.nodes import every_node, pod_nodes

LIMIT = 1 << 20


def as_argo_writes(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def main() -> None:
    workflow = json.load(sys.stdin)
    pods, nodes = len(pod_nodes(workflow)), as_argo_writes(every_node(workflow))
    status = workflow["status"]
    status.pop("nodes", None)
    packed = status.pop("compressedNodes", None) or base64.b64encode(gzip.compress(nodes, 6))
    fixed = len(as_argo_writes(workflow))
    print(f"{pods} pods: {fixed + len(nodes):,} bytes raw")
    print(f"{fixed + len(packed):,} compressed, of which {fixed:,} do not grow")
    print(f"{len(packed) / pods:.0f} a pod, so {(LIMIT - fixed) * pods // len(packed):,} pods fit")


if __name__ == "__main__":
    main()

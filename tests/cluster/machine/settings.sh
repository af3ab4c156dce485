# Shared by the scripts that make the test cluster.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
export CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/stembench
export ARGO_VERSION=$(<"$root/argo/VERSION")
export REGISTRY=localhost:5917
export PATH=$root/.venv/bin:$CACHE/argo-$ARGO_VERSION:$PATH:$CACHE/tools/bin

# Shared by the scripts that make the test cluster.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
export CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/stembench
# Older than argo/VERSION, but the newest that the Go module proxy is known to serve.
export ARGO_VERSION=${ARGO_VERSION:-v4.0.5}
export REGISTRY=localhost:5917
export PATH=$root/.venv/bin:$CACHE/argo-$ARGO_VERSION:$PATH:$CACHE/tools/bin

# Takes the cache until this script ends, and clears what the last cluster left in it.
claim_cache() {
  mkdir -p "$CACHE"
  exec {lock}>"$CACHE/node.lock"
  flock --nonblock $lock || { echo "The cluster tests are running already." >&2; exit 1; }
  rm -rf --one-file-system "$CACHE/node"
}

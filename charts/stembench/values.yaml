# The name of the WorkflowTemplate, and the start of every other name.
# The workflows in argo/ refer to it.
name: stembench

images:
  # Where `make images` pushed them. Required.
  registry: ""
  # The chart's appVersion by default.
  tag: ""
  # By image, as in {embed: "sha256:…"}. A digest wins over the tag.
  digests: {}
  pullPolicy: IfNotPresent
  pullSecrets: []

argo:
  # The controller's version, such as 4.0.10. The chart needs 3.7 or later. If this is empty,
  # `helm install` looks for the controller, which takes the right to list Deployments everywhere.
  version: ""
  # Whether the controller has `initlessPod` enabled (from 4.1).
  initlessPod: false

# An existing bucket. With no url, the chart runs a MinIO of its own.
store:
  # s3://bucket or s3://bucket/prefix
  url: ""
  # For a server other than AWS, as in https://s3.example.org
  endpoint: ""
  # The server is asked if this is empty. Set it outside AWS's main partition, as in China.
  region: ""
  # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
  # Without one, pods rely on the service account's identity.
  existingSecret: ""

# Where a study's relative paths start: by default, inputs/ in the store. It is only ever read.
inputs:
  url: ""
  # Keys for this bucket alone, as for the store.
  existingSecret: ""
  # Or, whether to read it with no keys at all.
  public: false
  # These apply only with one of those two.
  endpoint: ""
  region: ""

minio:
  size: 50Gi
  storageClass: ""
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 2Gi}
  nodeSelector: {}
  tolerations: []
  # A NetworkPolicy admits this release's pods, and these peers. For reports in Argo's UI, add:
  #   - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: argo}}
  #     podSelector: {matchLabels: {app: argo-server}}
  allowFrom: []

serviceAccount:
  # An account to use in place of a new one.
  existing: ""
  # For a cloud identity, such as eks.amazonaws.com/role-arn.
  annotations: {}
  # Whether to give the account the one permission that Argo's executor needs.
  bindRole: true

# The instance id of the Argo controller, if it has one.
instanceID: ""
podLabels: {}
podAnnotations: {}

# More for every stage's container, in Kubernetes's own form: a proxy, say, or a private authority.
everyStage: {env: [], volumes: [], volumeMounts: []}

# `memory` is both the request and the limit. `resources` adds others, such as ephemeral-storage.
# A stage also takes `env`, `volumes` and `volumeMounts` of its own.
stages:
  plan: {cpu: 250m, memory: 1Gi, resources: {}, nodeSelector: {}, tolerations: []}
  prepare: {cpu: "1", memory: 1Gi, resources: {}, nodeSelector: {}, tolerations: []}
  normalise: {cpu: "1", memory: 1Gi, resources: {}, nodeSelector: {}, tolerations: []}
  embed: {cpu: "1", memory: 2Gi, resources: {}, nodeSelector: {}, tolerations: []}
  classify: {cpu: "1", memory: 2Gi, resources: {}, nodeSelector: {}, tolerations: []}
  classify-gpu:
    cpu: "1"
    memory: 6Gi
    resources: {nvidia.com/gpu: 1}
    nodeSelector: {}
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
  report: {cpu: 250m, memory: 1Gi, resources: {}, nodeSelector: {}, tolerations: []}

# The most pods that one workflow runs at a time.
parallelism: 20
# The most pods in one workflow. Raise it only if Argo offloads workflows to a database.
mostPods: 2500
# Ends a workflow, even one with a pod that can never be scheduled.
# If nothing else happens to the workflow, Argo may notice 20 minutes late.
deadlineSeconds: 259200
# The same for the report, which runs after the deadline too.
reportDeadlineSeconds: 3600

retry:
  limit: 3
  # The wait before the first retry. It doubles each time.
  backoff: 15s
  # Added to the last retry's node selector, as in {karpenter.sh/capacity-type: on-demand}.
  lastNodeSelector: {}

cleanup:
  # Argo's podGC strategy. Failed pods stay, with their logs, until their workflow goes.
  pods: OnPodSuccess
  podDelay: 10m
  workflowSeconds: 604800

schedule:
  enabled: false
  cron: "0 2 * * *"
  timezone: UTC
  gpu: false
  # Older reports are removed, with what only their runs needed. 0 keeps everything.
  keepReports: 30
  # The keys of a study file.
  study: {}

# Whether `helm test` also starts the GPU image, which is large.
testGpuImage: true

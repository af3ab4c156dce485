{{/*
The body of an Argo template that runs one pod. It takes a dict: root, stage (its key in
.Values.stages), image, args, and optionally readsInputs and once. Argo's own tags are in backticks.
*/}}
{{- define "stembench.pod" -}}
{{- $values := .root.Values }}
{{- $stage := get $values.stages .stage }}
{{- $store := include "stembench.store" .root | fromJson }}
{{- $around := include "stembench.surroundings" . | fromJson -}}
metadata:
  labels: {stembench/stage: {{ .stage }}}
  annotations: {workflows.argoproj.io/progress: 0/100}
nodeSelector: {{ toJson $stage.nodeSelector }}
tolerations: {{ toJson $stage.tolerations }}
volumes: {{ toJson $around.volumes }}
{{- if not .once }}
retryStrategy:
  limit: {{ quote $values.retry.limit }}
  retryPolicy: Always
  # Status 2 is bad input and 3 a missing task or device: neither passes with time.
  expression: "lastRetry.exitCode not in ['2', '3']"
  backoff: {duration: {{ $values.retry.backoff }}, factor: 2}
{{- $killed := "lastRetry.exitCode == '137' || lastRetry.message matches 'OOMKilled|low on resource. memory'" }}
{{- $memory := printf `"{{= %s * (%s ? int(2 ** asInt(retries)) : 1) }}%s"`
  (regexFind "[0-9]+" $stage.memory) $killed (regexFind "[MG]i" $stage.memory) }}
podSpecPatch: |
  containers:
    - name: main
      resources:
        requests:
          memory: {{ $memory }}
        limits:
          memory: {{ $memory }}
  {{- with $values.retry.lastNodeSelector }}
  {{ printf `{{= retries == '%v' ? 'nodeSelector: %s' : '' }}` $values.retry.limit (toJson .) }}
  {{- end }}
{{- end }}
container:
  image: {{ include "stembench.image" (list .root .image) }}
  imagePullPolicy: {{ $values.images.pullPolicy }}
  command: [stembench]
  args:
    {{- range append .args (printf "--store=%s" $store.url) }}
    - {{ quote . }}
    {{- end }}
  env: {{ toJson $around.env }}
  resources:
    requests: {{ merge (dict "cpu" $stage.cpu "memory" $stage.memory) $stage.resources | toJson }}
    limits: {{ merge (dict "memory" $stage.memory) $stage.resources | toJson }}
  {{- include "stembench.containerSecurity" . | nindent 2 }}
  volumeMounts: {{ toJson $around.volumeMounts }}
{{- end }}

{{/* The same, for a pod that runs tasks. It also takes gpu. */}}
{{- define "stembench.taskPod" -}}
inputs: {parameters: [{name: plan}, {name: pod}]}
{{- $args := list "task" `{{inputs.parameters.plan}}` `--pod={{inputs.parameters.pod}}` "--outputs=/tmp/outputs" }}
{{- if .gpu }}{{ $args = append $args "--gpu" }}{{ end }}
{{ include "stembench.pod" (merge (dict "args" $args) .) }}
{{- end }}

{{/* A DAG task's arguments. Takes (list PLAN POD). */}}
{{- define "stembench.arguments" -}}
arguments: {parameters: [{name: plan, value: {{ first . | quote }}}, {name: pod, value: {{ last . | quote }}}]}
{{- end }}

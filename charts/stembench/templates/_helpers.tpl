{{- define "stembench.labels" -}}
app.kubernetes.io/name: stembench
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* An Argo controller with an instance id sees only what has its label. */}}
{{- define "stembench.argoLabels" -}}
{{ include "stembench.labels" . }}
{{- with .Values.instanceID }}
workflows.argoproj.io/controller-instanceid: {{ quote . }}
{{- end }}
{{- end }}

{{- define "stembench.serviceAccount" -}}
{{ .Values.serviceAccount.existing | default .Values.name }}
{{- end }}

{{/* Takes (list $ IMAGE). */}}
{{- define "stembench.image" -}}
{{- $images := (first .).Values.images }}
{{- $registry := required "Set images.registry to where `make images` pushed." $images.registry }}
{{- printf "%s/stembench-%s" $registry (last .) }}
{{- with get $images.digests (last .) }}@{{ . }}
{{- else }}:{{ $images.tag | default (first .).Chart.AppVersion }}
{{- end }}
{{- end }}

{{- define "stembench.pullSecrets" -}}
imagePullSecrets: [{{ range .Values.images.pullSecrets }}{name: {{ quote . }}}, {{ end }}]
{{- end }}

{{/* The store, bundled or not, as JSON. `stembench submit` reads it too. */}}
{{- define "stembench.store" -}}
{{- $store := .Values.store }}
{{- if $store.url }}
{{- dict "url" (trimSuffix "/" $store.url) "endpoint" (trimSuffix "/" $store.endpoint)
  "region" $store.region "secret" $store.existingSecret "minio" "" | toJson }}
{{- else }}
{{- if or $store.endpoint $store.existingSecret }}{{ fail "Set store.url too." }}{{ end }}
{{- $minio := printf "%s-minio" .Values.name }}
{{- dict "url" "s3://stembench" "endpoint" (printf "http://%s.%s.svc:9000" $minio .Release.Namespace)
  "region" "us-east-1" "secret" $minio "minio" (printf "stembench/minio=%s" .Values.name) | toJson }}
{{- end }}
{{- end }}

{{- define "stembench.inputs" -}}
{{ .Values.inputs.url | default (printf "%s/inputs" (include "stembench.store" . | fromJson).url) }}
{{- end }}

{{/* Takes (list PREFIX BUCKET SECRET). Keys come by reference, so no object holds them. */}}
{{- define "stembench.bucketEnv" -}}
{{- $prefix := index . 0 }}{{ $bucket := index . 1 }}{{ $secret := index . 2 }}
{{- with $bucket.endpoint }}
- {name: {{ $prefix }}_ENDPOINT_URL, value: {{ quote . }}}
{{- end }}
{{- if $secret }}
{{- range list "ACCESS_KEY_ID" "SECRET_ACCESS_KEY" }}
- name: {{ $prefix }}_{{ . }}
  valueFrom: {secretKeyRef: {name: {{ quote $secret }}, key: AWS_{{ . }}}}
{{- end }}
{{- end }}
{{- end }}

{{- define "stembench.storeEnv" -}}
{{- $store := include "stembench.store" . | fromJson -}}
- {name: STEMBENCH_MESSAGE_FILE, value: /dev/termination-log}
- {name: AWS_DEFAULT_REGION, value: {{ quote $store.region }}}
# About a minute of patience, so that a restart of the store costs no training.
- {name: AWS_MAX_ATTEMPTS, value: "9"}
{{- if $store.secret }}
- {name: AWS_EC2_METADATA_DISABLED, value: "true"}
{{- end }}
{{- include "stembench.bucketEnv" (list "AWS" $store $store.secret) }}
{{- end }}

{{- define "stembench.inputsEnv" -}}
{{- with .Values.inputs }}{{ if .existingSecret -}}
- {name: STEMBENCH_INPUTS, value: {{ required "Set inputs.url too." .url | quote }}}
- {name: STEMBENCH_INPUTS_REGION, value: {{ quote .region }}}
{{- include "stembench.bucketEnv" (list "STEMBENCH_INPUTS" . .existingSecret) }}
{{- else if .endpoint }}{{ fail "inputs.endpoint needs inputs.existingSecret." }}
{{- end }}{{ end }}
{{- end }}

{{- define "stembench.podSecurity" -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "stembench.containerSecurity" -}}
securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
{{- end }}

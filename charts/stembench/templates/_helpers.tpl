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

{{/* As JSON. MinIO's NetworkPolicy knows the release's pods by the last of these. */}}
{{- define "stembench.podLabels" -}}
{{ merge (dict "app.kubernetes.io/name" "stembench" "stembench/release" .Values.name) .Values.podLabels | toJson }}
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
{{- if regexMatch `\.googleapis\.com(:[0-9]+)?/?$` (lower $store.endpoint) }}
{{- fail "Google Cloud Storage cannot hold the store, as it has no If-None-Match on writes. Use the bundled MinIO; `inputs` may stay with Google." }}
{{- end }}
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

{{/* Takes (list PREFIX SECRET). Keys come by reference, so no object holds them. */}}
{{- define "stembench.keysEnv" -}}
{{- $prefix := first . }}
{{- with $secret := last . }}
{{- range list "ACCESS_KEY_ID" "SECRET_ACCESS_KEY" }}
- name: {{ $prefix }}_{{ . }}
  valueFrom: {secretKeyRef: {name: {{ quote $secret }}, key: AWS_{{ . }}}}
{{- end }}
{{- end }}
{{- end }}

{{- define "stembench.storeEnv" -}}
{{- $store := include "stembench.store" . | fromJson -}}
- {name: STEMBENCH_MESSAGE_FILE, value: /dev/termination-log}
{{- with $store.region }}
- {name: AWS_DEFAULT_REGION, value: {{ quote . }}}
{{- end }}
{{- with $store.endpoint }}
# Not AWS_ENDPOINT_URL, which would also take the service account's requests to STS.
- {name: AWS_ENDPOINT_URL_S3, value: {{ quote . }}}
{{- end }}
{{- if $store.secret }}
- {name: AWS_EC2_METADATA_DISABLED, value: "true"}
{{- end }}
{{- include "stembench.keysEnv" (list "AWS" $store.secret) }}
{{- end }}

{{- define "stembench.inputsEnv" -}}
{{- with .Values.inputs }}
{{- if and .existingSecret .public }}{{ fail "Set inputs.existingSecret or inputs.public, not both." }}{{ end }}
{{- if or .existingSecret .public }}
- {name: STEMBENCH_INPUTS, value: {{ required "Set inputs.url too." .url | quote }}}
{{- with .region }}
- {name: STEMBENCH_INPUTS_REGION, value: {{ quote . }}}
{{- end }}
{{- with .endpoint }}
- {name: STEMBENCH_INPUTS_ENDPOINT_URL, value: {{ quote . }}}
{{- end }}
{{- include "stembench.keysEnv" (list "STEMBENCH_INPUTS" .existingSecret) }}
{{- else if .endpoint }}{{ fail "inputs.endpoint needs inputs.existingSecret or inputs.public." }}
{{- end }}
{{- end }}
{{- end }}

{{/*
A stage's `env`, `volumes` and `volumeMounts`, as JSON: the chart's, then those of every stage, then
its own. A later one replaces an earlier. It takes a dict: root, stage, and optionally readsInputs.
*/}}
{{- define "stembench.surroundings" -}}
{{- $env := include "stembench.storeEnv" .root }}
{{- if .readsInputs }}{{ $env = print $env (include "stembench.inputsEnv" .root) }}{{ end }}
{{- $own := dict "env" (fromYamlArray $env)
  "volumes" (list (dict "name" "scratch" "emptyDir" dict))
  "volumeMounts" (list (dict "name" "scratch" "mountPath" "/tmp")) }}
{{- $layers := list $own (.root.Values.everyStage | default dict) (get .root.Values.stages .stage) }}
{{- $result := dict }}
{{- range $field, $identity := dict "env" "name" "volumes" "name" "volumeMounts" "mountPath" }}
{{- $order := list }}{{ $items := dict }}
{{- range $layer := $layers }}{{ range get $layer $field | default list }}
{{- $order = append $order (get . $identity) }}{{ $_ := set $items (get . $identity) . }}
{{- end }}{{ end }}
{{- $merged := list }}
{{- range uniq $order }}{{ $merged = append $merged (get $items .) }}{{ end }}
{{- $_ := set $result $field $merged }}
{{- end }}
{{- toJson $result }}
{{- end }}

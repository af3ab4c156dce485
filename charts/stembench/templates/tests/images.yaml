{{- /* What each image must be able to load. */}}
{{- $code := dict
  "normalise" (list "prepare" "normalise" "snowball" "lemma" "spellcheck" "phrases")
  "embed" (list "embed" "skipgram" "fasttext")
  "classify" (list "classify" "linear" "nbsvm" "logistic" "lstm" "cnn")
  "report" (list "report") }}
{{- if .Values.testGpuImage }}{{ $_ := set $code "classify-gpu" (list "classify" "lstm" "cnn") }}{{ end }}
{{- range $image, $names := $code }}
{{- $stage := get $.Values.stages (trimSuffix "-gpu" $image) }}
{{- $around := include "stembench.surroundings" (dict "root" $ "stage" $image) | fromJson }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $.Values.name }}-test-{{ $image }}
  labels: {{ merge (include "stembench.labels" $ | fromYaml) (include "stembench.podLabels" $ | fromJson) | toJson }}
  annotations: {{ merge (dict "helm.sh/hook" "test") $.Values.podAnnotations | toJson }}
spec:
  restartPolicy: Never
  serviceAccountName: {{ include "stembench.serviceAccount" $ }}
  {{- include "stembench.pullSecrets" $ | nindent 2 }}
  {{- include "stembench.podSecurity" $ | nindent 2 }}
  nodeSelector: {{ toJson $stage.nodeSelector }}
  tolerations: {{ toJson $stage.tolerations }}
  containers:
    - name: main
      image: {{ include "stembench.image" (list $ $image) }}
      imagePullPolicy: {{ $.Values.images.pullPolicy }}
      args: {{ concat (list "pod" "check" "--store" (include "stembench.store" $ | fromJson).url) $names | toJson }}
      env: {{ toJson $around.env }}
      resources:
        requests: {cpu: 100m, memory: 1Gi}
        limits: {memory: 1Gi}
      {{- include "stembench.containerSecurity" $ | nindent 6 }}
      volumeMounts: {{ toJson $around.volumeMounts }}
  volumes: {{ toJson $around.volumes }}
{{- end }}

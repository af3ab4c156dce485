{{- $store := include "stembench.store" . | fromJson }}
{{- $normalised := "normalise.Succeeded || normalise.Skipped || normalise.Failed || normalise.Errored" }}
{{- /* Each loop over the plan's pods: its name, its template, and what it waits for. */}}
{{- $loops := list
  (list "prepare" "prepare" "plan")
  (list "normalise" "normalise" "prepare")
  (list "bag-of-words" "classify" $normalised)
  (list "cell" "cell" $normalised)
  (list "neural" "classify" $normalised)
  (list "cell-gpu" "cell-gpu" $normalised)
  (list "neural-gpu" "classify-gpu" $normalised) }}
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: {{ .Values.name }}
  labels: {{- include "stembench.argoLabels" . | nindent 4 }}
  annotations:
    stembench/inputs: {{ include "stembench.inputs" . | quote }}
    stembench/store: {{ toJson $store | quote }}
spec:
  entrypoint: study
  onExit: finish
  arguments:
    parameters:
      - {name: study, value: "", description: "A study, as YAML or as an s3:// address. The other parameters override it."}
      - {name: name, value: "", description: "The study's name, which names its reports' folder."}
      - {name: dataset, value: "", description: "A labelled file: an s3:// address, or a path among the inputs."}
      - {name: text, value: "", description: "The dataset's column of texts."}
      - {name: label, value: "", description: "The dataset's column of labels."}
      - {name: corpus, value: "", description: "Text for the vectors: a file, folder or glob."}
      - {name: corpus-text, value: "", description: "The corpus's column of texts."}
      - {name: methods, value: "", description: "Methods, with commas between."}
      - {name: models, value: "", description: "Vector models: cbow, skipgram or both."}
      - {name: classifiers, value: "", description: "Such as nbsvm,lstm,cnn."}
      - {name: seeds, value: "", description: "A count, or a list."}
      - {name: folds, value: "", description: "1 is an 80/20 split."}
      - {name: preset, value: "", description: "default or thesis."}
      - {name: gpu, value: "false", description: "true trains the LSTMs and CNNs on GPUs."}
      - {name: keep-reports, value: "", description: "Keeps only so many of the reports of this name that were made with it."}
  serviceAccountName: {{ include "stembench.serviceAccount" . }}
  {{- include "stembench.pullSecrets" . | nindent 2 }}
  parallelism: {{ int .Values.parallelism }}
  activeDeadlineSeconds: {{ int .Values.deadlineSeconds }}
  ttlStrategy: {secondsAfterCompletion: {{ int .Values.cleanup.workflowSeconds }}}
  podGC: {strategy: {{ .Values.cleanup.pods }}, deleteDelayDuration: {{ .Values.cleanup.podDelay }}}
  # Empty maps are left out: on an upgrade, server-side apply would turn one into a null.
  podMetadata:
    labels: {{ include "stembench.podLabels" . }}
    {{- with .Values.podAnnotations }}
    annotations: {{ toJson . }}
    {{- end }}
  {{- include "stembench.podSecurity" . | nindent 2 }}
  # Argo adds containers of its own, and leaves them short of the restricted Pod Security level.
  {{- $initless := (.Values.argo | default dict).initlessPod }}
  podSpecPatch: |
    {{- if not $initless }}
    initContainers:
      - name: init
        {{- include "stembench.containerSecurity" . | nindent 8 }}
    {{- end }}
    containers:
      - name: {{ if $initless }}supervisor{{ else }}wait{{ end }}
        {{- include "stembench.containerSecurity" . | nindent 8 }}

  templates:
    - name: study
      dag:
        failFast: false
        tasks:
          - {name: plan, template: plan}
          {{- range $loops }}
          - name: {{ index . 0 }}
            template: {{ index . 1 }}
            depends: {{ index . 2 }}
            withParam: {{ printf `{{tasks.plan.outputs.parameters.%s}}` (first .) | quote }}
            {{- include "stembench.arguments" (list `{{tasks.plan.outputs.parameters.plan}}` `{{item}}`) | nindent 12 }}
          {{- end }}
    {{- range $device := list "" "-gpu" }}

    # One set of vectors, then the classifiers that use it.
    - name: cell{{ $device }}
      inputs: {parameters: [{name: plan}, {name: pod}]}
      dag:
        failFast: false
        tasks:
          - name: embed
            template: embed
            {{- include "stembench.arguments" (list `{{inputs.parameters.plan}}` `{{inputs.parameters.pod}}`) | nindent 12 }}
          - name: classify
            template: classify{{ $device }}
            depends: embed.Succeeded
            withParam: {{ quote `{{tasks.embed.outputs.parameters.then}}` }}
            {{- include "stembench.arguments" (list `{{inputs.parameters.plan}}` `{{item}}`) | nindent 12 }}
    {{- end }}

    - name: plan
      {{- $args := list "pod" "plan" `--run={{workflow.uid}}` `--workflow={{workflow.name}}`
        "--outputs=/tmp/outputs"
        (printf "--release=%s/%s" .Release.Namespace .Values.name)
        (printf "--most-seconds=%d" (add .Values.deadlineSeconds (mul 2 .Values.reportDeadlineSeconds)))
        (printf "--inputs=%s" (include "stembench.inputs" .))
        (printf "--most-pods=%d" (int .Values.mostPods))
        `--parameters={{=toBase64(workflow.parameters.json)}}` }}
      {{- include "stembench.pod" (dict "root" . "stage" "plan" "image" "normalise" "args" $args "readsInputs" true) | nindent 6 }}
      outputs:
        parameters:
          - {name: plan, valueFrom: {path: /tmp/outputs/plan, default: ""}}
          {{- range $loops }}
          - {name: {{ first . }}, valueFrom: {path: /tmp/outputs/{{ first . }}, default: "[]"}}
          {{- end }}

    - name: prepare
      {{- include "stembench.taskPod" (dict "root" . "stage" "prepare" "image" "normalise" "readsInputs" true) | nindent 6 }}

    - name: normalise
      {{- include "stembench.taskPod" (dict "root" . "stage" "normalise" "image" "normalise") | nindent 6 }}

    - name: embed
      {{- include "stembench.taskPod" (dict "root" . "stage" "embed" "image" "embed") | nindent 6 }}
      outputs:
        parameters: [{name: then, valueFrom: {path: /tmp/outputs/then, default: "[]"}}]

    - name: classify
      {{- include "stembench.taskPod" (dict "root" . "stage" "classify" "image" "classify") | nindent 6 }}

    - name: classify-gpu
      {{- include "stembench.taskPod" (dict "root" . "stage" "classify-gpu" "image" "classify-gpu" "gpu" true) | nindent 6 }}

    # Not a retryStrategy: under one, Argo ignores a waiting pod's timeout, and no longer
    # spares it from the workflow's deadline.
    - name: finish
      steps:
        - [{name: report, template: report, continueOn: {failed: true, error: true}}]
        - [{name: report-again, template: report, when: {{ quote `{{steps.report.status}} != Succeeded` }}}]
        - - name: expire
            template: expire
            continueOn: {failed: true, error: true}
            when: {{ quote `{{= workflow.parameters['keep-reports'] != '' }}` }}
          - name: view
            template: view
            when: {{ quote `{{= workflow.outputs.parameters.report != '' }}` }}
            {{- $bucket := trimPrefix "s3://" $store.url | splitList "/" | first }}
            arguments:
              artifacts:
                - name: report
                  s3:
                    endpoint: {{ regexReplaceAll "^https?://" $store.endpoint "" | default "s3.amazonaws.com" }}
                    insecure: {{ hasPrefix "http://" $store.endpoint }}
                    {{- with $store.region }}
                    region: {{ quote . }}
                    {{- end }}
                    bucket: {{ quote $bucket }}
                    key: {{ printf `{{= trimPrefix(workflow.outputs.parameters.report, 's3://%s/') }}` $bucket | quote }}
                    {{- if $store.secret }}
                    accessKeySecret: {name: {{ quote $store.secret }}, key: AWS_ACCESS_KEY_ID}
                    secretKeySecret: {name: {{ quote $store.secret }}, key: AWS_SECRET_ACCESS_KEY}
                    {{- else }}
                    useSDKCreds: true
                    {{- end }}
        - - name: expire-again
            template: expire
            when: {{ quote `{{steps.expire.status}} == Failed || {{steps.expire.status}} == Error` }}

    - name: report
      {{- $args := list "pod" "report" `--run={{workflow.uid}}` `--status={{workflow.status}}` "--outputs=/tmp/outputs" }}
      {{- include "stembench.pod" (dict "root" . "stage" "report" "image" "report" "args" $args "once" true) | nindent 6 }}
      timeout: {{ int .Values.reportDeadlineSeconds }}s
      outputs:
        parameters:
          - {name: report, globalName: report, valueFrom: {path: /tmp/outputs/address, default: ""}}
          - {name: method, globalName: method, valueFrom: {path: /tmp/outputs/method, default: ""}}

    - name: expire
      {{- $args := list "pod" "expire" `--run={{workflow.uid}}` }}
      {{- include "stembench.pod" (dict "root" . "stage" "report" "image" "report" "args" $args "once" true) | nindent 6 }}
      timeout: {{ int .Values.reportDeadlineSeconds }}s

    # Starts no pod, and only shows Argo's viewer where the report is. An output artifact would
    # have Argo's executor upload it, with none of a stage's variables or its patience.
    - name: view
      inputs: {artifacts: [{name: report}]}
      suspend: {duration: "0"}

{{- with .Values.schedule }}{{ if .enabled }}
{{- if not .study.datasets }}{{ fail "schedule.study needs `datasets`, as a study file does." }}{{ end }}
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: {{ $.Values.name }}
  labels: {{- include "stembench.argoLabels" $ | nindent 4 }}
spec:
  schedules: [{{ quote .cron }}]
  timezone: {{ quote .timezone }}
  concurrencyPolicy: Forbid
  workflowSpec:
    workflowTemplateRef: {name: {{ $.Values.name }}}
    arguments:
      parameters:
        - {name: study, value: {{ merge (deepCopy .study) (dict "name" "scheduled") | toJson | quote }}}
        - {name: gpu, value: {{ quote .gpu }}}
        {{- with .keepReports }}
        - {name: keep-reports, value: {{ int . | quote }}}
        {{- end }}
{{- end }}{{ end }}

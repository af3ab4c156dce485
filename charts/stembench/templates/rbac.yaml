{{- if not .Values.serviceAccount.existing }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Values.name }}
  labels: {{- include "stembench.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
{{- end }}
{{- if .Values.serviceAccount.bindRole }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .Values.name }}
  labels: {{- include "stembench.labels" . | nindent 4 }}
rules:
  # How Argo's executor reports a pod's outputs. stembench's own code needs nothing.
  - {apiGroups: [argoproj.io], resources: [workflowtaskresults], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .Values.name }}
  labels: {{- include "stembench.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .Values.name }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "stembench.serviceAccount" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}

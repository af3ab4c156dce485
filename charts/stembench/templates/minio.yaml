{{- if not .Values.store.url }}
{{- $name := printf "%s-minio" .Values.name }}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "stembench.labels" . | nindent 4 }}
  annotations: {helm.sh/resource-policy: keep}
data:
  AWS_ACCESS_KEY_ID: {{ $earlier.AWS_ACCESS_KEY_ID | default (randAlphaNum 20 | b64enc) }}
  AWS_SECRET_ACCESS_KEY: {{ $earlier.AWS_SECRET_ACCESS_KEY | default (randAlphaNum 40 | b64enc) }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}
  labels: {{- include "stembench.labels" . | nindent 4 }}
  # Results outlive `helm uninstall`.
  annotations: {helm.sh/resource-policy: keep}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: {{ .Values.minio.size }}}}
  {{- with .Values.minio.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "stembench.labels" . | nindent 4 }}
spec:
  selector: {stembench/minio: {{ .Values.name }}}
  ports: [{name: s3, port: 9000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "stembench.labels" . | nindent 4 }}
spec:
  podSelector: {matchLabels: {stembench/minio: {{ .Values.name }}}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 9000}]
      from:
        - podSelector: {matchLabels: {stembench/release: {{ .Values.name }}}}
        {{- range .Values.minio.allowFrom }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "stembench.labels" . | nindent 4 }}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {stembench/minio: {{ .Values.name }}}}
  template:
    metadata:
      labels: {{ merge (dict "stembench/minio" .Values.name) .Values.podLabels | toJson }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      {{- include "stembench.pullSecrets" . | nindent 6 }}
      {{- include "stembench.podSecurity" . | nindent 6 }}
      nodeSelector: {{ toJson .Values.minio.nodeSelector }}
      tolerations: {{ toJson .Values.minio.tolerations }}
      containers:
        - name: minio
          image: {{ include "stembench.image" (list . "minio") }}
          imagePullPolicy: {{ .Values.images.pullPolicy }}
          # A folder in the drive is a bucket. The drive is a subfolder, clear of lost+found.
          command: [sh, -c, mkdir -p /data/drive/stembench && exec minio server --quiet /data/drive]
          env:
            - {name: HOME, value: /tmp}
            - {name: MINIO_BROWSER, value: "off"}
            - {name: MINIO_UPDATE, value: "off"}
            - name: MINIO_ROOT_USER
              valueFrom: {secretKeyRef: {name: {{ $name }}, key: AWS_ACCESS_KEY_ID}}
            - name: MINIO_ROOT_PASSWORD
              valueFrom: {secretKeyRef: {name: {{ $name }}, key: AWS_SECRET_ACCESS_KEY}}
          ports: [{name: s3, containerPort: 9000}]
          readinessProbe:
            httpGet: {path: /minio/health/cluster, port: s3}
            periodSeconds: 3
            timeoutSeconds: 10
          resources: {{ toJson .Values.minio.resources }}
          {{- include "stembench.containerSecurity" . | nindent 10 }}
          volumeMounts: [{name: data, mountPath: /data}, {name: scratch, mountPath: /tmp}]
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: {{ $name }}}}
        - {name: scratch, emptyDir: {}}
{{- end }}

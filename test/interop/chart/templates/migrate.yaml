apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-5"
spec:
  template:
    {{- if not .Values.tidy }}
    metadata:
      annotations: null
      labels:
    {{- end }}
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: example/widgets:2.0
          {{- with .Values.migrate.command }}
          command: {{ toJson . }}
          {{- end }}
          {{- if .Values.tidy }}
          args: [up, --to, "42"]
          {{- else }}
          args: [up, --to, 42]
          env:
          lifecycle: {}
          {{- end }}

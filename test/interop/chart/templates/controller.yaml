{{- $quote := ternary "\"" "" .Values.tidy }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-controller
  labels:
    app.kubernetes.io/component: controller
spec:
  selector:
    matchLabels:
      app: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}
        version: {{ $quote }}{{ .Values.controller.version }}{{ $quote }}
      annotations:
        prometheus.io/port: {{ $quote }}9090{{ $quote }}
        prometheus.io/scrape: {{ $quote }}true{{ $quote }}
        {{- if .Values.controller.proxyConfigAsJson }}
        proxy.istio.io/config: {{ toJson .Values.controller.proxyConfig | squote }}
        {{- else }}
        proxy.istio.io/config: |
          {{- toYaml .Values.controller.proxyConfig | nindent 10 }}
        {{- end }}
    spec:
      terminationGracePeriodSeconds: 30
      {{- if not .Values.tidy }}
      initContainers: []
      nodeSelector:
      {{- end }}
      containers:
        - name: manager
          image: example/widgets:2.0
          args: [--workers, {{ $quote }}4{{ $quote }}]
          env:
            - name: RESYNC_SECONDS
              value: {{ $quote }}600{{ $quote }}
          lifecycle:
            {{- if not .Values.tidy }}
            postStart: {}
            {{- end }}
            preStop:
              exec:
                command: {{ toJson .Values.controller.preStop }}
        - name: cache
          image: example/cache:1.0
          ports:
            - name: health
              containerPort: {{ if .Values.tidy }}8081{{ else }}"8081"{{ end }}
          readinessProbe:
            httpGet:
              path: /ready
              port: health
          {{- if not .Values.tidy }}
          args:
          lifecycle: {}
          {{- end }}

apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  annotations:
spec:
  selector:
    app: {{ .Release.Name }}
  ports:
    - port: 80
      targetPort: health
---
# An empty document, as a template that is switched off leaves.
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  defaultBackend:
    service:
      name: {{ .Release.Name }}
      port:
        number: 80

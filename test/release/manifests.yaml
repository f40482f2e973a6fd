# Other people's manifests, as they were given to the command line of the second release. Its output is in records.yaml.
apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {istio-injection: enabled}}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: example/web:2
          ports: [{containerPort: 8080}]
          lifecycle:
            postStart: {exec: {command: [/warm, --all]}}
            preStop: {exec: {command: [sh, -c, "/deregister $POD_NAME"]}}
        - {name: sql, image: "gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0", args: [--port=5432, "shop:region:db"]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: shop}
spec:
  template:
    metadata: {annotations: {vault.hashicorp.com/agent-inject: "true", vault.hashicorp.com/role: migrate}}
    spec:
      restartPolicy: OnFailure
      containers:
        - {name: migrate, image: example/migrate:1, command: [/migrate, up], args: [--to, latest]}
        - {name: cache, image: example/cache:1, command: [/cache], ports: [{containerPort: 6379}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: shop}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent, sidecar.istio.io/inject: "false"}}
    spec:
      containers:
        - {name: agent, image: example/agent:3, lifecycle: {preStop: {httpGet: {path: /flush, port: 9100}}}}

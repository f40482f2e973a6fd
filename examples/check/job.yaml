apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  template:
    metadata:
      annotations:
        vault.hashicorp.com/agent-inject: "true"
        vault.hashicorp.com/role: migrate
    spec:
      restartPolicy: Never
      containers:
        - { name: migrate, image: "example/migrate:1.4", command: [/migrate, up] }

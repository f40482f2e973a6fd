# In standalone mode daprd would announce itself by multicast DNS. This resolver only formats names.
apiVersion: dapr.io/v1alpha1
kind: Configuration
metadata:
  name: rig
spec:
  nameResolution:
    component: kubernetes

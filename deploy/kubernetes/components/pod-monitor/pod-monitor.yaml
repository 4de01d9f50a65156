apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: deemster
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: deemster
  podMetricsEndpoints:
    - port: metrics
      interval: 30s

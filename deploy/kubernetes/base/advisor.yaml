# No verdict waits for advice, so one pod is enough and it has no disruption budget.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: deemster-advisor
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: advisor
  template:
    metadata:
      labels:
        app.kubernetes.io/component: advisor
    spec:
      containers:
        - name: deemster
          args: [advisor]
          env:
            - name: DEEMSTER_ADVISOR_API_KEY
              valueFrom:
                secretKeyRef:
                  name: deemster-advisor
                  key: api-key
                  optional: true
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { cpu: "1", memory: 1Gi }

apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - scaling.yaml

configurations:
  - references.yaml

# KEDA owns the count. Left in, each apply would reset it.
patches:
  - target:
      kind: Deployment
      name: deemster-worker
    patch: |
      - op: remove
        path: /spec/replicas

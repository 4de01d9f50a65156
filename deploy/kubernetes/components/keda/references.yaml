# Lets namePrefix and nameSuffix reach the names inside KEDA's resources.
nameReference:
  - kind: Deployment
    fieldSpecs:
      - { kind: ScaledObject, path: spec/scaleTargetRef/name }
  - kind: TriggerAuthentication
    fieldSpecs:
      - { kind: ScaledObject, path: spec/triggers/authenticationRef/name }
  - kind: Secret
    fieldSpecs:
      - { kind: TriggerAuthentication, path: spec/secretTargetRef/name }

# Warn when a new file imports a library that is being retired.
policies:
  - name: No new use of oldhttp
    policy_type: content
    severity: WARN
    parameters:
      forbid: ['^\s*(import|from)\s+oldhttp\b']
      statuses: [added]
      include_paths: ["*.py"]

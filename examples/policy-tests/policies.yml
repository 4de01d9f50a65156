policies:
  - name: Protect authentication
    policy_type: security_path
    parameters:
      security_paths: [src/auth/]

  - name: Two approvers on request
    policy_type: approvals
    parameters:
      min: 2
      when:
        labels: {any: [needs-two-approvers]}

  - name: Small enough to review
    level: ADVISORY
    policy_type: pr_size
    parameters:
      max_files: 30

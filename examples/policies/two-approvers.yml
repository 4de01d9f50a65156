# A change with this label needs two approvals, and no open change request.
policies:
  - name: Two approvers on request
    policy_type: approvals
    parameters:
      min: 2
      when:
        labels: {any: [needs-two-approvers]}

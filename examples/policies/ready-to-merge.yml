# Merging needs a code owner, resolved threads, an up-to-date branch and one app's check.
policies:
  - name: Ready to merge
    policy_type: all
    parameters:
      of:
        - approvals: {code_owners: true}
        - pr_state: {threads_resolved: true, up_to_date: true}
        - checks: {required: [build], app: github-actions}

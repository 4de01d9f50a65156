# Every changed line in a file named billing.py is covered by tests.
policies:
  - name: Billing changes are covered
    policy_type: coverage
    parameters:
      min_patch_percent: 100
      include_paths: [billing.py]

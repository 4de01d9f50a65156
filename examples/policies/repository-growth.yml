# Growth over 100 KB warns, and over 250 KB blocks. The label lifts the block and leaves the warning.
policies:
  - name: Growth warning
    policy_type: pr_size
    severity: WARN
    parameters: {max_growth_bytes: 100000}
  - name: Growth limit
    policy_type: pr_size
    parameters:
      max_growth_bytes: 250000
      unless:
        labels: {any: [allow-large]}

# A change under 25 lines needs no review if it is labelled trivial and not titled as a feature.
policies:
  - name: Review, unless trivial
    policy_type: approvals
    parameters:
      unless:
        all:
          of:
            - pr_size: {max_lines: 24}
            - labels: {any: [trivial]}
            - text: {field: title, forbid: '^feat\b'}

# Only listed accounts may open a pull request against a stable branch.
policies:
  - name: Release managers only
    policy_type: author
    parameters:
      any: [dev-one, "backport[bot]"]
      when:
        pr_state: {base_branches: ["stable/*"]}

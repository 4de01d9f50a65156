# Top-level Markdown, the licence, the policy file and .github/ need a maintainer's approval.
policies:
  - name: Maintainers approve project files
    policy_type: approvals
    parameters:
      from: [example/maintainers]
      include_paths: ["/*.md", /LICENSE, /policies.yml, /.github/]

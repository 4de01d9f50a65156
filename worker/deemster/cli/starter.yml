# The gate for changes to this repository. Try it on a branch:
#   deemster check --base main --policies .deemster.yml
# Once this file is merged, leave out --policies. It is then read from the base,
# so that a change cannot loosen its own gate.
#
# A MANDATORY policy blocks; an ADVISORY one only warns.
policies:
  - name: No private keys
    level: MANDATORY
    policy_type: content
    parameters:
      forbid: ["-----BEGIN [A-Z ]*PRIVATE KEY-----"]

  - name: Code comes with tests
    level: MANDATORY
    policy_type: coverage
    parameters:
      min_tests: 1
      when:
        files:
          require: ["*.py", "*.js", "*.jsx", "*.ts", "*.tsx", "*.go", "*.java", "*.kt", "*.cs", "*.rb", "*.php"]

  - name: Small enough to review
    level: ADVISORY
    severity: WARN
    policy_type: pr_size
    parameters:
      max_files: 30
      max_lines: 800
      exclude_paths: ["*.lock", "package-lock.json", "pnpm-lock.yaml", "go.sum"]

  # With a report from your test run (--coverage FILE), you can ask for more:
  # - name: New lines are covered
  #   level: MANDATORY
  #   policy_type: coverage
  #   parameters:
  #     min_patch_percent: 80

# Warn when more than 50 lines change, source files are among them and no test file is.
policies:
  - name: Larger changes come with tests
    policy_type: coverage
    severity: WARN
    parameters:
      min_tests: 1
      when:
        files: {require: [/src/], statuses: [added, modified, renamed, removed]}
      unless:
        pr_size: {max_lines: 50}

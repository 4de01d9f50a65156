# Run with: deemster policy test examples/policy-tests
policies: policies.yml

tests:
  - name: A change to the docs passes
    facts: &docs
      pull_request: {author: {username: dev-one}, labels: []}
      changes:
        files: [{path: docs/index.md}]
    expect:
      result: PASS

  - name: Moving a file out of src/auth is blocked
    facts:
      <<: *docs
      changes:
        files: [{path: src/session.py, previous_path: src/auth/session.py, status: renamed}]
    expect:
      result: BLOCK
      verdicts: {Protect authentication: FAIL}

  - name: One approval is not enough with the label
    facts:
      <<: *docs
      pull_request: {author: {username: dev-one}, labels: [needs-two-approvers]}
      reviews: [{user: dev-two, state: APPROVED}]
    expect:
      verdicts: {Two approvers on request: FAIL}

  - name: A count of files is enough to be too large
    facts:
      <<: *docs
      changes: {total_files: 31}
    expect:
      verdicts: {Small enough to review: FAIL, Protect authentication: UNKNOWN}

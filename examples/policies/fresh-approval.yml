# A change to main needs a reviewer's approval. A later push voids it, unless it only merges the base in.
policies:
  - name: A fresh approval for main
    policy_type: approvals
    parameters:
      from: [example/reviewers]
      dismiss_stale: true
      when:
        pr_state: {base_branches: [main]}

# The title is a change type, an optional scope, a colon and a lower-case summary.
policies:
  - name: Conventional title
    policy_type: text
    parameters:
      field: title
      match: '^(feat|fix|docs|refactor|test|chore)(\([^)]+\))?: \p{Ll}'

# A description shorter than 50 characters fails.
policies:
  - name: A real description
    policy_type: text
    parameters: {field: body, min_length: 50}

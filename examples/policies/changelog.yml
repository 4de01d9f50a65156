# The changelog must change, unless the title marks the work as trivial.
policies:
  - name: Changelog
    policy_type: files
    parameters:
      require: [/CHANGELOG.md]
      unless:
        text: {field: title, match: '(?i)#trivial\b'}

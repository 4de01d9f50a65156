# The upgrade bot needs no review when it touches only manifests and lock files.
policies:
  - name: Review, unless the bot upgrades
    policy_type: approvals
    parameters:
      unless:
        all:
          of:
            - author: {any: ["renovate[bot]"]}
            - files: {only: [package.json, package-lock.json, pyproject.toml, "*.lock"]}

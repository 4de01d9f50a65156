# Total coverage, leaving out generated code, falls by at most one point.
policies:
  - name: Coverage holds
    policy_type: coverage
    parameters:
      max_drop: 1
      exclude_paths: [generated/, "*_pb2.py"]

"""A Redis server on this machine, for the demo, `worker --embedded` and the tests."""

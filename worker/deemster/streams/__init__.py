"""The Redis side of delivery: connections, key names, routing and scripts."""

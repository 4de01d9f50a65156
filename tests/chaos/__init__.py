"""The delivery guarantee under random faults: `python -m tests.chaos`."""

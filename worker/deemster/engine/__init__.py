"""The evaluators. Pure: no I/O, clock, randomness, environment or logging."""

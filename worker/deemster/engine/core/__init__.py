"""What the evaluators share. A change here is a new version of all three."""

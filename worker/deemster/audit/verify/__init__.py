"""Results, held against what their requests give today."""

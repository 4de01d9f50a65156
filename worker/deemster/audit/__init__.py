"""Checking answers against what was recorded or expected."""

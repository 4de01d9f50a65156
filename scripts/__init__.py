"""Tools for working on deemster. They are not installed with it."""

"""Conformance cases as data: reading them, and holding the engines to them."""

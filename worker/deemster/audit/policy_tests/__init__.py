"""Tests of a policy file: facts, and what the policies should make of them."""

"""Requests and results, copied from their streams into two files.

An entry is acknowledged only once its line is on disk, so there is no gap. An entry always gives
the same line, and a line that a file has is not written again, so there is no repeat. No position
in a stream is remembered, so nothing that Redis forgets can make a new entry look like an old one.
"""

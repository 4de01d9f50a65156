"""Bytes in, messages out. Every entrance goes through `answer.answer`."""

"""The HTTP API. One process speaks HTTP, and others evaluate through `messages.answer`."""

"""One module per command, named after it. Each offers `command`."""

"""The long-running processes: worker, advisor and HTTP server."""

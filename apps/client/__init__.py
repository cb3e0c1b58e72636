"""The key service's command-line client. See docs/client.md."""

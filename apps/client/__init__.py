"""The key service's command-line client. See docs/services/client.md."""

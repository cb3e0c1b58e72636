"""Measures the EDHOC handshakes against the MTU. See docs/edhoc-links.md."""

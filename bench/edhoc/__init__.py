"""Measures the EDHOC handshakes against the MTU. See docs/studies/edhoc-links.md."""

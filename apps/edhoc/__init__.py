"""The EDHOC client and server. See docs/edhoc-coap.md."""

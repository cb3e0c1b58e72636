"""The EDHOC client and server. See docs/services/edhoc.md."""

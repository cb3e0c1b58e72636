"""Checks a generated TA with Frama-C. See docs/reference/proofs.md."""

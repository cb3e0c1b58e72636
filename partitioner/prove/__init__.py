"""Checks a generated TA with Frama-C. See docs/proofs.md."""

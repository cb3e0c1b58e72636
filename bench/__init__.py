"""Measures the ML-KEM services. See docs/studies/performance.md."""

"""Measures the ML-KEM services. See docs/performance.md."""

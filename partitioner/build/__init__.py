"""Compiles and signs what `generate` wrote."""

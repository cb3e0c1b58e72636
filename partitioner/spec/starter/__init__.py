"""Writes a starter spec from a library's header."""

"""Runs compiled halves under Unicorn, and drives their calls."""

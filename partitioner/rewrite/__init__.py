"""Turns the sources into the text of each half."""

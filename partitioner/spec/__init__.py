"""The spec language, and its merging with the annotations into an Interface.

See docs/reference/spec.md.
"""

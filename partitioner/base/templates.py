"""The one way in which templates are set up."""

from pathlib import Path

import jinja2

from partitioner.base import cache
from partitioner.base.digest import digest


def environment(*packages: Path, html: bool = False) -> jinja2.Environment:
    """For templates/ in these folders, searched in order. An undefined name is an error."""
    # Jinja tells compiled templates apart by their text, but not by these settings.
    compiled = cache.optional(f"templates/{digest(Path(__file__), jinja2.__version__, str(html))}")
    return jinja2.Environment(
        bytecode_cache=jinja2.FileSystemBytecodeCache(str(compiled)) if compiled else None,
        loader=jinja2.FileSystemLoader([package / "templates" for package in packages]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        autoescape=html,
        lstrip_blocks=html,
    )

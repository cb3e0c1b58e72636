"""The one way in which templates are set up."""

from pathlib import Path

import jinja2


def environment(*packages: Path, html: bool = False) -> jinja2.Environment:
    """For templates/ in these folders, searched in order. An undefined name is an error."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([package / "templates" for package in packages]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        autoescape=html,
        lstrip_blocks=html,
    )

"""The one way in which templates are set up."""

from pathlib import Path

import jinja2


def environment(module_file: str, html: bool = False) -> jinja2.Environment:
    """For the folder templates/ beside a module. An undefined name is an error."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(module_file).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        autoescape=html,
        lstrip_blocks=html,
    )

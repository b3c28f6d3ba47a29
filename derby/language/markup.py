"""HTML from Jinja templates, in which people's text stays text. A template lies beside the module that uses it."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from markupsafe import Markup

from derby import language
from derby.language import _, ngettext, pgettext, translated
from engine.messages import Message

_environment = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1]),
    autoescape=True,
    undefined=StrictUndefined,
    extensions=["jinja2.ext.i18n"],
    finalize=pass_context(lambda context, value: translated(value) if isinstance(value, Message) else value),
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.install_gettext_callables(_, ngettext, pgettext=pgettext)  # type: ignore[attr-defined]
_environment.globals |= {name: getattr(language, name) for name in language.__all__ if name not in _environment.globals}


def render(template: str, /, **values: object) -> Markup:
    """`template` is its path in this package, such as `replay/webpage.html`."""
    return Markup(_environment.get_template(template).render(values))


def macros(template: str, **names: object) -> Any:
    """A template's macros, as functions that give `Markup`. They can use `names`."""
    found = _environment.get_template(template)
    return found.make_module(names) if names else found.module

from jinja2 import DictLoader
from markupsafe import Markup

from derby.language import markup

TEMPLATES = {
    "page.html": '<p title="{{ name }}">{{ _("{player} wins").format(player=name) }}</p>',
    "parts.html": '{% macro leads(horse) %}{{ (_("{horse} leads")|e).format(horse=horse) }}{% endmacro %}',
}


def test_peoples_text_stays_text_and_markup_stays_markup(monkeypatch):
    monkeypatch.setattr(markup._environment, "loader", DictLoader(TEMPLATES))
    assert markup.render("page.html", name='"<b>') == '<p title="&#34;&lt;b&gt;">&#34;&lt;b&gt; wins</p>'
    assert markup.macros("parts.html").leads("<b>") == "&lt;b&gt; leads"
    assert markup.macros("parts.html").leads(Markup("<b>Red</b>")) == "<b>Red</b> leads"

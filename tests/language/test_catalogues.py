"""If one of these fails, run `python -m derby.language.extract` and translate what it adds."""

import re
from string import Formatter

import pytest
from babel.messages import Message

from derby.language import LANGUAGES, _, extract, hungarian, speaking
from derby.language.catalogues import messages

TRANSLATIONS = sorted(LANGUAGES.keys() - {"en"})


@pytest.fixture(scope="module")
def marked():
    return [message for message in extract.template() if message.id]


def texts(one_or_many):
    return [one_or_many] if isinstance(one_or_many, str) else list(one_or_many)


def placeholders(text):
    return {(name, form) for _literal, name, form, _conversion in Formatter().parse(text) if name is not None}


def faults(message, translation, language):
    if translation is None or translation.fuzzy or not all(texts(translation.string)):
        yield "is not translated"
        return
    english = placeholders(texts(message.id)[-1])
    forms = language == "hu" and extract.NO_FORMS not in message.auto_comments
    for text in texts(translation.string):
        own = placeholders(text)
        if {name for name, _form in own} != {name for name, _form in english}:
            yield "has other placeholders"
        elif any(form and not (forms and hungarian.is_form(form)) for _name, form in own - english):
            yield "has a form that can't be used"
        if re.findall(r"</?\w+|\*\*", text) != re.findall(r"</?\w+|\*\*", texts(message.id)[-1]):
            yield "has other markup"


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_every_marked_sentence_is_translated_with_its_placeholders(marked, language):
    catalogue = messages(language)
    found = [
        f"{message.id!r} {fault}"
        for message in marked
        for fault in faults(message, catalogue.get(message.id, message.context), language)
    ]
    assert found == []
    assert len(catalogue) == len(marked), "it has sentences that are no longer used"


@pytest.mark.parametrize(
    ("said", "fault"),
    [
        ("", "is not translated"),
        ("{ló} nyert.", "has other placeholders"),
        ("{horse:dative} nyert.", "has a form that can't be used"),
        ("**{horse}** nyert.", "has other markup"),
    ],
)
def test_a_bad_translation_is_noticed(said, fault):
    message = Message("{horse} wins.")
    assert list(faults(message, Message(message.id, said), "hu")) == [fault]


def test_sentences_are_found_wherever_they_are_marked():
    source = """from language import _\nf"<b>{_('One')}</b>"\nmd(_("Two {n}")).format(n=ngettext("a", "b", 2))"""
    found = [(mark.texts, mark.takes_forms) for mark in extract.marks_in_python(source, "x.py")]
    assert found == [(("One",), True), (("Two {n}",), False), (("a", "b"), True)]
    template = """{{ _("One") }} {{ (pgettext("c", "Two {n}")|e).format(n=2) }}"""
    found = [(mark.texts, mark.takes_forms) for mark in extract.marks_in_template(template, "x.html")]
    assert found == [(("One",), True), (("c", "Two {n}"), False)]
    with pytest.raises(ValueError, match="marked before it is filled in"):
        list(extract.marks_in_python('from language import _\n_(f"{name} wins")', "x.py"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_empty_text_stays_empty(language):
    with speaking(language):
        assert _("") == ""

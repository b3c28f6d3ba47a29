"""Finds the marked sentences in the source. `python -m derby.language.extract` updates the catalogues with them.

It reads syntax trees and not Babel's tokens, which miss a sentence inside an f-string's braces.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po
from jinja2 import Environment, nodes

from derby.language.catalogues import messages, po_file
from derby.language.choice import ENGLISH, LANGUAGES

ROOT = Path(__file__).parents[2]
PACKAGES = ("engine", "derby")
TEXT_ARGUMENTS = {"_": 1, "N_": 1, "ngettext": 2, "pgettext": 2}
NO_FORMS = "Filled in by other means: use no grammatical forms."


@dataclass(frozen=True)
class Mark:
    file: str
    function: str
    texts: tuple[str, ...]
    takes_forms: bool  # False where something else than `Sentence.format` fills its placeholders


def marks() -> Iterator[Mark]:
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*")):
            if read := {".py": marks_in_python, ".html": marks_in_template}.get(path.suffix):
                yield from read(path.read_text(encoding="utf-8"), path.relative_to(ROOT).as_posix())


def marks_in_python(source: str, file: str) -> Iterator[Mark]:
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    # Escaping gives a plain string, which knows no forms.
    escaped = {id(argument) for call in calls if _called(call) in ("md", "html", "escape") for argument in call.args}
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if count := TEXT_ARGUMENTS.get(_called(call)):
            if any(isinstance(argument, ast.JoinedStr | ast.BinOp) for argument in call.args[:count]):
                raise ValueError(f"{file}:{call.lineno}: a sentence must be marked before it is filled in")
            texts = tuple(str(each.value) for each in call.args[:count] if isinstance(each, ast.Constant))
            if len(texts) == count:
                yield Mark(file, _called(call), texts, id(call) not in escaped)


def marks_in_template(source: str, file: str) -> Iterator[Mark]:
    tree = Environment(extensions=["jinja2.ext.i18n"]).parse(source)
    escaped = {id(each.node) for each in tree.find_all(nodes.Filter)}
    for call in tree.find_all(nodes.Call):
        if isinstance(call.node, nodes.Name) and (count := TEXT_ARGUMENTS.get(call.node.name)):
            texts = tuple(each.value for each in call.args[:count] if isinstance(each, nodes.Const))
            if len(texts) == count:
                yield Mark(file, call.node.name, texts, id(call) not in escaped)


def _called(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else ""


def template() -> Catalog:
    """Every marked sentence, untranslated."""
    catalog = Catalog()
    for mark in marks():
        context, texts = (mark.texts[0], mark.texts[1:]) if mark.function == "pgettext" else (None, mark.texts)
        comments = [NO_FORMS] * (not mark.takes_forms and "{" in texts[0])
        catalog.add(texts if len(texts) > 1 else texts[0], None, [(mark.file, 0)], (), comments, context=context)
    return catalog


def save(language: str, catalog: Catalog) -> None:
    for message in catalog:
        message.flags.discard("python-format")  # Babel takes "100% (" for a placeholder
    with po_file(language).open("wb") as file:
        write_po(file, catalog, width=120, ignore_obsolete=True, include_lineno=False)


def main() -> None:
    found = template()
    for language in LANGUAGES.keys() - {ENGLISH}:
        catalog = messages(language)
        catalog.update(found, no_fuzzy_matching=True, update_creation_date=False)
        save(language, catalog)
        print(f"{po_file(language)}: {sum(not all(_strings(each.string)) for each in catalog)} to translate")


def _strings(string: object) -> tuple[object, ...]:
    return tuple(string) if isinstance(string, tuple | list) else (string,)


if __name__ == "__main__":
    main()

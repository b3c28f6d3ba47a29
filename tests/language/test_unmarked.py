"""Words in the source that no catalogue would ever see. tests/ui/test_languages.py looks for them on the pages."""

import ast
import re

from jinja2 import Environment, nodes

from derby.language.extract import PACKAGES, ROOT, TEXT_ARGUMENTS

# What only the command line says, the printed artwork and what is for developers stay English.
ENGLISH_FILES = (
    *(
        "derby/cli/",
        "derby/live/scan.py",
        "derby/referee/again.py",
        "derby/replay/bundle.py",
    ),
    *("derby/kit/layout.py", "derby/ui/launch.py", "derby/kit/artwork/", "derby/ui/server.py", "derby/language/"),
    "derby/journal/commands.py",  # a correction's label in the journal; players read `Undo.sentence`
    "derby/journal/migration.py",
)
FOR_DEVELOPERS = ("ValueError", "TypeError", "RuntimeError", "exception", "warning", "compile", "execute", "Thread")
NAMES = {"Derby Referee", "Larkspur Downs", "Letter"}
NEVER_SHOWN = {
    *("Left", "Right", "Trial", "Imported race", "Race of {} {}", "Race ended early"),  # keys and stored names
    *("Result entered", "The table test"),
    *("A frame must be a JPEG.", "A frame's sides must be {} to {} pixels."),  # refusals that no page of ours gets
    *("Derby Referee serves its own pages only.", "The length must be given."),
}
PROSE = re.compile(r"[A-Z][a-z']*,? [a-z{].*|[A-Z][a-z]+[.!?…]|.* [a-z]+ [A-Za-z]+[.!?…]", re.DOTALL)
WORD = re.compile(r"[A-Z][a-z]{2,}")  # alone, it is prose only where Streamlit shows it


def called(node):
    return getattr(node.func, "id", None) or getattr(node.func, "attr", "") if isinstance(node, ast.Call) else None


def unmarked_in_python(node, shown=False):
    if called(node) in (*TEXT_ARGUMENTS, *FOR_DEVELOPERS) or isinstance(node, ast.Assert):
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring
    if isinstance(node, ast.JoinedStr):
        node = ast.Constant("".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values))
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value not in NAMES:
        text = re.sub("<[^>]*>", "", node.value).strip()
        if text not in NEVER_SHOWN and (PROSE.fullmatch(text) or (shown and WORD.fullmatch(text))):
            yield text
    for child in ast.iter_child_nodes(node):
        yield from unmarked_in_python(child, shown)


def unmarked_in_template(source):
    tree = Environment(extensions=["jinja2.ext.i18n"]).parse(source)
    html = "\n".join(data.data for data in tree.find_all(nodes.TemplateData))
    labels = re.findall(r'(?:alt|title|aria-label|placeholder)="([^"]*)"', html)
    between_tags = re.split(r"<(?:style|script)\b.*?</(?:style|script)>|<[^>]*>", html, flags=re.DOTALL)
    texts = (" ".join(text.split()).strip("·: ") for text in (*labels, *between_tags))
    return [text for text in texts if re.search(r"(?<![&\w])[A-Za-z]{3}", text) and text not in NAMES]


def test_every_sentence_in_the_source_is_marked():
    found = {}
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*")):
        name = path.relative_to(ROOT).as_posix()
        if path.suffix == ".html":
            found[name] = unmarked_in_template(path.read_text(encoding="utf-8"))
        elif path.suffix == ".py" and not name.startswith(ENGLISH_FILES):
            found[name] = list(unmarked_in_python(ast.parse(path.read_bytes()), name.startswith("derby/ui/")))
    assert {name: texts for name, texts in found.items() if texts} == {}


def test_an_unmarked_sentence_is_noticed():
    source = """def f():\n "A docstring stays."\n st.button("Save", help=_("Keeps it."))\n say(f"{n} has no card.")"""
    assert list(unmarked_in_python(ast.parse(source), shown=True)) == ["Save", "{} has no card."]
    template = """<img alt="A horse"><p class="{{ tone }} quiet">{{ _("Foul") }} by&nbsp;{{ name }} again</p>"""
    assert unmarked_in_template(template) == ["A horse", "by&nbsp; again"]

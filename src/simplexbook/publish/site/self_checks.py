"""The numbered list under a heading "Self-check" becomes questions with radio buttons."""

from string import ascii_lowercase

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from ..files import digest
from .markup import raw_html

_LOGGER = logging.getLogger(__name__)
_FORM = (
    "each self-check question needs a list of choices, each ending in <details><summary>Check"
    "</summary>**No.** Why not.</details>, and exactly one of them with **Yes.** instead"
)


def _split(choice: nodes.Element) -> tuple[list[nodes.Node], list[nodes.Node]]:
    """A choice's own text, and the feedback in its fold."""
    parts = [part for part in choice.children[0].children if part.astext()]
    marks = [part.astext() if isinstance(part, nodes.raw) else "" for part in parts]
    return parts[: marks.index("<details>")], parts[marks.index("</summary>") + 1 : -1]


def _name(*words: str) -> str:
    """An id from the text, so that saved progress survives adding or reordering questions."""
    return digest(*words)[:10]


def _question(item: nodes.Element, number: int, name: str) -> list[nodes.Node]:
    question, listed = item.children
    choices = [_split(choice) for choice in listed.findall(nodes.list_item)]
    verdicts = [feedback[0].astext() for _, feedback in choices]
    if sorted(verdicts) != ["No."] * (len(choices) - 1) + ["Yes."]:
        raise ValueError
    opening = f'<fieldset id="question-{name}" data-question="{name}" aria-live="polite">'
    form = [raw_html(f"{opening}<legend>{number}. "), *question.children]
    form.append(raw_html("</legend>"))
    for letter, (text, feedback) in zip(ascii_lowercase, choices, strict=False):
        # Without this, a choice that is all mathematics would have no name for a screen reader.
        heard = f'<span class="visually-hidden">Choice {letter}: </span>'
        value = _name(*(part.astext() for part in text))
        button = f'<label><input type="radio" name="{name}" value="{value}"><span>{heard}'
        classes = "feedback right" if feedback[0].astext() == "Yes." else "feedback"
        form += [raw_html(button), *text, raw_html(f'</span></label><p class="{classes}">')]
        form += [*feedback, raw_html("</p>")]
    return [*form, raw_html("</fieldset>")]


def _make_forms(app: Sphinx, doctree: nodes.document) -> None:
    for listed in list(doctree.findall(nodes.enumerated_list)):
        if listed.parent.children[0].astext() != "Self-check":
            continue
        form = nodes.container(classes=["self-check"], is_div=True, questions=[])
        for number, item in enumerate(listed.findall(_is_question), 1):
            try:
                name = _name(app.env.docname, item[0].astext())
                while name in form["questions"]:
                    name = _name(name)
                form += _question(item, number, name)
                form["questions"].append(name)
            except (ValueError, IndexError):
                _LOGGER.warning("question %d: %s", number, _FORM, location=item)
        listed.replace_self(form)


def _is_question(node: nodes.Node) -> bool:
    return isinstance(node.parent, nodes.enumerated_list)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _make_forms)

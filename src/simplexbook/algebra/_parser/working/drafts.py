"""Take the names off a working, and add what it defines to the givens."""

import re

from ..errors import Span
from ..inference.places import begins_definition
from ..inference.uses import Use, plain, uses_in
from ..left_sides import overwritten
from .forms import derivative, form_of, is_a_derivative
from .names import (
    Name,
    closing_name,
    first_sides,
    given_names,
    is_built_on,
    is_new,
    is_overloaded,
    is_used,
    repeats,
    updates,
    value_of,
)
from .page import SPACE, Page
from .sides import Draft, unnamed
from .substitution import with_cases, written_out
from .words import with_commas, with_stars_raised, with_usual_transposes

_GAP = re.compile(rf",?{SPACE}*?\\q?quad\b(?=\s*(?!\\text)[^\s(\[])")


def draft(text: str, given: str = "") -> Draft:
    """Take the words and names off a working. A name that a later line uses joins the givens."""
    text, given = map(with_commas, with_stars_raised(*with_usual_transposes(text, given)))
    page = unnamed(text).page
    text, beside = page.text, ""
    for place, words in list(page.conditions.items()):
        gap = _GAP.match(text, place)
        if gap and _is_a_further_equation(words, text[:place].rpartition("\n")[2], given):
            return draft(overwritten(text, Span(*gap.span()), ","), given)
        if _defines(words):
            beside += "\n" + page.conditions.pop(place)
    if last := closing_name(page, given):
        page.reasons[last.value.start] = f"called {page.formulas[slice(*last.place)]}"
        page.write(last.value.start, last.place.end)
    for typed, value, others in given_names(given, page.formulas):
        text = written_out(text, repeats(typed, page), value)
        return draft(with_cases(text, typed, value), others)
    return _without_names(page, given, beside)


def _without_names(page: Page, given: str, beside: str) -> Draft:
    """`beside` holds the definitions that stand beside the lines."""
    defined, slopes, names, unused = given + beside, "", {}, False
    for name in first_sides(page):
        typed, value = page.formulas[slice(*name.place)], value_of(name, page)
        if not is_new(name, page, defined + slopes * bool(derivative(typed).order)):
            continue
        if is_overloaded(typed, f"{given}\n{page.text}"):
            name = name._replace(head="", is_formula=False)
        if not name.is_formula and (text := _with_value_below(name, page)) != page.text:
            return draft(text, given)
        if is_built_on(name, page, given):
            slopes += f"\n{typed} = {value}"
        elif unused and (is_a_derivative(typed) or name.head in ("grad", "gradient")):
            continue  # under `loss = …`, the L of dL/dw is likely that loss
        elif name.head and is_used(name, page.formulas[name.end :] + slopes + beside):
            if not (name.is_formula or derivative(typed).order):
                continue
            defined += f"\n{typed} = {value}" * name.is_formula
        else:
            unused |= name.is_formula
        page.write(*name.place, "0")
        names[name.place.start] = typed
    for span, typed in updates(page, defined):
        names[span.start] = typed
        page.write(*span, "0")
    return Draft(page, defined + slopes, names)


def _with_value_below(name: Name, page: Page) -> str:
    """The text, with a name's value in its place in the lines below its own."""
    typed, value = page.formulas[slice(*name.place)], value_of(name, page)
    below = written_out(page.text, repeats(typed, page, name.end), value)[name.end :]
    return page.text[: name.end] + (below if name.head else with_cases(below, typed, value))


def _is_a_further_equation(words: str, before: str, given: str) -> bool:
    r"""In `a = b, \quad c = d`, the second is a condition if it is a case or defines a letter."""
    left, _, right = words.partition("=")
    if not right or re.search(r"[<>≤≥≠!]|\\(?:[lg]eq?|neq?)\b", words):
        return False
    if not (form := form_of(left.strip())) or not form.is_formula:
        return not re.fullmatch(r"\s*\\?(?:sum|Σ|∑).*=\s*1\s*", words)
    stem = form.head.split("_")[0]
    if stem in {use.stem for row in re.split("[;\n]", given) for use in _defining(row)}:
        return True
    is_a_case = stem in ("i", "j", "k", "l") or (stem in ("y", "t") and not _defines(words))
    return not (is_a_case or stem in {use.stem for use in uses_in(plain(before))})


def _defining(row: str) -> list[Use]:
    return [use for use in uses_in(plain(row)) if begins_definition(use)]


def _defines(words: str) -> bool:
    """Whether a condition such as `m = max_k z_k` gives a value to a letter that is no index."""
    return bool(re.fullmatch(r"(?![ijk]\s*=)[^=<>≤≥≠!]+=[^=<>≤≥≠]*[^\W\d][^=<>≤≥≠]*", words))

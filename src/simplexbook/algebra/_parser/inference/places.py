"""What the text round a letter shows: that it is defined, bounded, called or divided by."""

import re

from .uses import TRANSPOSE, Use, uses_in

BEFORE_OPERAND = re.compile(r"(?:\^\{?(?:T|\\top|\\mathsf\{T\})\}?\}?|['′⊙]|\\odot)\s*$")
AS_A_NUMBER = re.compile(r"(?:/\s*\(?\d?\s*|\}\s*\{\d?\s*|frac\s*\d\s*\{?|(?:log|ln|sqrt)\s*|√)$")


def _after_its_brackets(use: Use) -> str:
    """The text after a use, and after any brackets that hold nothing else, as in `(φ(x))ᵀ`."""
    rest = rest_after(use)
    is_alone = use.arguments is not None and re.search(r"(?<![\w}])\($", use.before)
    return rest.removeprefix(")") if is_alone else rest


def is_an_array(use: Use) -> bool:
    """Whether it is transposed, comes after a transpose or ⊙, or has a norm."""
    is_transposed = use.is_transposed or TRANSPOSE.match(_after_its_brackets(use))
    is_in_bars = re.match(r"‖|\\\|", rest_after(use)) and re.search(r"(?:‖|\\\|)$", use.before)
    return bool(is_transposed or is_in_bars or BEFORE_OPERAND.search(use.before))


def is_called(uses: list[Use]) -> bool:
    return any(use.arguments is not None for use in uses)


def are_names(arguments: str) -> bool:
    """Whether a bracket holds one name or number, or a list, so that it is hardly a factor."""
    uses = list(uses_in(arguments))
    is_lone = len(uses) == 1 and not (uses[0].before + uses[0].after).strip()
    return is_lone or arguments.isdigit() or bool(re.fullmatch(r"[^()\[\]{}]*,.*", arguments))


def rest_after(use: Use) -> str:
    return use.after[len(use.arguments) + 2 if use.arguments is not None else 0 :].lstrip()


def begins_definition(use: Use) -> bool:
    is_plain = not (use.before.strip() or use.is_transposed or use.is_inverted or use.is_primed)
    is_head = use.arguments is None or are_names(use.arguments)
    return (
        is_plain
        and is_head
        and bool(re.match(r":?=|[≜≡≔]|\\(?:triangleq|equiv|coloneqq)", rest_after(use)))
    )


def is_bounded(use: Use) -> bool:
    starts = re.search(r"(?:^|[<>≤≥,]=?|\\[lg]eq?)\s*$", use.before)
    return bool(starts and re.match(r"\s*(?:[<>≤≥∈]|\\(?:[lg]eq?|in)\b|=\s*[\d.]+$)", use.after))


def is_subject(use: Use) -> bool:
    return begins_definition(use) or is_bounded(use)


def is_picked(use: Use) -> bool:
    """Whether this is on the right of a definition with no subscript, as in L = −log q_y."""
    is_summed = re.search(
        r"(?i)sum|prod|(?<!soft)max|min|[Σ∑Π∏]", use.before.rpartition("+")[2] + use.stem
    )
    return bool(re.match(r"[^_\[=]+=", use.before)) and not is_summed

"""Rewrite the spellings of a transpose, the tags of declared names, and Σ where it is a name."""

import re

from ..errors import Unreadable, between
from ..scanner import Token
from ..vocabulary import Vocabulary
from .brackets import BEGINS_A_FACTOR, at, braced, closing, head_of

_OPERANDS = (*BEGINS_A_FACTOR, "PARTIAL", "NABLA")


def transposes_as_marks(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    r"""`^T` and `^{\top}` become the mark ᵀ, `^{-T}` is `^{-1}ᵀ`, and `^{(i)T}` is `^{(i)}ᵀ`.

    Where T is a scalar, a plain `^T` is left for the reader, which knows what the base is.
    """
    tokens = list(tokens)
    for position in reversed(range(len(tokens))):
        caret = tokens[position]
        if caret.kind != "CARET" or caret.end - caret.start > 1:
            continue
        is_braced = at(tokens, position + 1)[:2] == ("OPEN", "{")
        end = closing(tokens, position + 1) + (at(tokens, position + 1).value == "-")
        inside = tokens[position + 1 + is_braced : end + 1 - is_braced]
        while len(inside) > 2 and inside[-1].value == "}" and inside[-3].value == "{":
            inside = [*inside[:-3], inside[-2]]
        rest = [token for token in inside[:-1] if token.kind != "CARET"]
        base = head_of(tokens, position - 1)
        is_whole = base is at(tokens, position - 1) and base.value not in vocabulary.scalars
        is_known = bool(rest) and is_whole and base.value in (*vocabulary.arrays, *vocabulary.stems)
        if not inside or not _is_t(inside[-1], base, vocabulary, is_known):
            continue
        if _spelled(rest) == "-":
            rest.append(inside[-1].implied("NUMBER", "1"))
        is_tag = rest and rest[0].kind == "OPEN" and closing(rest, 0) == len(rest) - 1
        if is_tag or _spelled(rest) in ("", "-1", "*"):
            raised = [caret, caret.implied("OPEN", "{"), *rest, inside[-1].implied("CLOSE", "}")]
            mark = Token("MARK", "ᵀ", *between(caret, tokens[end]))
            tokens[position : end + 1] = [*raised * bool(rest), mark]
    return _with_ones_apart(tokens)


def _is_t(token: Token, base: Token, vocabulary: Vocabulary, is_known: bool) -> bool:
    """Whether this is a transpose. That `is_known` for `A^{-T}` and `x^{(i)T}`, on an array."""
    if token[:2] == ("MARK", "ᵀ"):
        return True
    if token.kind != "NAME" or token.value.split()[-1] != "T" or base.kind in ("BIG", "CONSTANT"):
        return False
    if base.kind == "NUMBER":
        return base.value in ("0", "1", "11") and vocabulary.has_matrices
    is_number = "T" in vocabulary.scalars or "T" in vocabulary.indices
    return is_known or token.end - token.start > 1 or not is_number


def _with_ones_apart(tokens: list[Token]) -> list[Token]:
    """In `11ᵀ` and `1 1ᵀ`, the first 1 is a column of ones."""
    result = []
    for position, token in enumerate(tokens):
        following = [later.value for later in tokens[position + 1 : position + 3]]
        if token[:2] == ("NUMBER", "11") and following[:1] in (["ᵀ"], ["'"]):
            result.append(Token("NUMBER", "1", token.start, token.start + 1, is_bold=True))
            token = Token("NUMBER", "1", token.start + 1, token.end)
        elif token[:2] == ("NUMBER", "1") and following in (["1", "ᵀ"], ["1", "'"]):
            token = token._replace(is_bold=True)
        result.append(token)
    return result


def _spelled(tokens: list[Token]) -> str:
    return "".join(token.value for token in tokens if token.value not in "{}")


def _end_of_script(tokens: list[Token], sign: int) -> int:
    """The position after the script that the `_` or `^` at `sign` begins."""
    end = closing(tokens, sign + 1) + 1
    is_run = at(tokens, sign).kind == "SUB" and at(tokens, sign + 1).kind != "OPEN"
    while is_run and at(tokens, end).kind == "NAME" and tokens[end].start == tokens[end - 1].end:
        end += 1
    return end


def lower_tags_first(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """`μ^T_1` is `μ_1^T`, and `Σ^{-1}_1` is `Σ_1^{-1}`, if a symbol has the name with that tag."""
    tokens = list(tokens)
    for position, stem in enumerate(tokens):
        raised = at(tokens, position + 1)
        if stem.value in vocabulary.stems and raised.kind in ("MARK", "CARET"):
            sub = position + 2 if raised.kind == "MARK" else _end_of_script(tokens, position + 1)
            end = closing(tokens, sub + 1) + 1
            name = stem.value + _spelled(tokens[sub:end])
            if at(tokens, sub).kind == "SUB" and name in vocabulary.names:
                tokens[position:end] = [stem._replace(value=name), *tokens[position + 1 : sub]]
    return tokens


def join_upper_tags(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """Make one name of `W^{[1]}` or `w^*`, even in `W_{ij}^{[1]}`, if a symbol has that name."""
    tokens = list(tokens)
    for position in reversed(range(len(tokens))):
        stem, caret = tokens[position], position + 1
        if stem.kind != "NAME" or stem.value not in vocabulary.stems:
            continue
        if at(tokens, caret).kind == "SUB":
            caret = _end_of_script(tokens, caret)
        if at(tokens, caret).kind != "CARET":
            continue
        end, lower = _end_of_script(tokens, caret), tokens[position + 1 : caret]
        tag = "^" + _spelled(tokens[caret + 1 : end])
        if (name := stem.value + _spelled(lower) + tag) in vocabulary.names:
            tokens[position:end] = [Token("NAME", name, *between(stem, tokens[end - 1]))]
        elif stem.value + tag in vocabulary.names:
            tokens[position:end] = [stem._replace(value=stem.value + tag), *lower]
    return tokens


def join_primes(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """Make one name of `w'`, even in `w_j'`, if a symbol is called wprime."""
    tokens = list(tokens)
    for position in reversed(range(len(tokens))):
        stem, mark = tokens[position], position + 1
        if stem.kind == "NAME" and (name := f"{stem.value}prime") in vocabulary.names:
            mark = _end_of_script(tokens, mark) if at(tokens, mark).kind == "SUB" else mark
            if at(tokens, mark)[:2] == ("MARK", "'"):
                end = tokens[mark].end if mark == position + 1 else stem.end
                tokens[position] = stem._replace(value=name, end=end)
                del tokens[mark]
    return tokens


def join_sign_tags(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """Make one name of `c_+`, if a symbol has that name."""
    tokens = list(tokens)
    for n in reversed(range(len(tokens) - 2)):
        stem, sub, sign = (at(tokens, n + ahead) for ahead in range(3))
        name = f"{stem.value}_{sign.value}"
        if (sub.kind, sign.kind) == ("SUB", "SIGN") and name in vocabulary.names:
            tokens[n : n + 3] = [Token("NAME", name, *between(stem, sign))]
    return tokens


def join_zero_tags(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """`w_{k0}` is entry k of the array w_0, if there is one."""
    tokens = list(tokens)
    for position in reversed(range(len(tokens))):
        stem, sub = tokens[position], at(tokens, position + 1)
        name = re.sub(r"(?=\^)|$", "_0", stem.value, count=1)
        if stem.kind == "NAME" and sub.kind == "SUB" and name in vocabulary.arrays:
            is_braced = at(tokens, position + 2).kind == "OPEN"
            end = closing(tokens, position + 2) + 1 if is_braced else position + 4
            script = [t for t in tokens[position + 2 : end] if t.value not in "{,}"]
            is_joined = is_braced or at(tokens, end - 2).end == at(tokens, end - 1).start
            is_joined &= all(t.value in ("0", *vocabulary.indices) for t in script)
            if (
                is_joined
                and len(script) == 2
                and len(kept := [t for t in script if t.value != "0"]) == 1
            ):
                tokens[position:end] = [stem._replace(value=name), sub, *braced(kept)]
    return tokens


def resolve_sigmas(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    r"""Where Σ is a declared name, a plain Σ with limits is still a sum. `\Sigma` never is."""
    return [
        token.implied("BIG", "Σ")
        if token[:2] == ("NAME", "Sigma")
        and token.end - token.start == 1
        and not token.is_bold
        and _is_a_sum(tokens, position, vocabulary)
        else token
        for position, token in enumerate(tokens)
    ]


def _is_a_sum(tokens: list[Token], position: int, vocabulary: Vocabulary) -> bool:
    is_lowered = at(tokens, position + 1).kind == "SUB"
    if not is_lowered and at(tokens, position + 1).value != "[":
        return False
    end = _end_of_script(tokens, position + is_lowered)
    script = tokens[position + 1 + is_lowered : end]
    has_limits = [at(tokens, end + n).kind for n in range(3)] == ["RELATION", "NUMBER", "CARET"]
    if has_limits or any(token.kind == "RELATION" for token in script):
        return True
    letters = [token.value for token in script if token.kind == "NAME"]
    is_tag = f"Sigma_{_spelled(script)}" in vocabulary.names
    if is_tag or not (is_lowered and letters) or at(tokens, end).kind not in _OPERANDS:
        return False
    usual = vocabulary.entries.get(vocabulary.arrays.get("Sigma"), [()])[0]
    is_member = len(usual) == 3 and letters == [str(usual[0])]
    if not (is_member or len(letters) == len(usual)):
        return True
    if set(letters) <= {token.value for token in _rest_of_term(tokens, end)}:
        place = between(tokens[position], tokens[end - 1])
        advice = r"Write \sum or sum for a sum, and \Sigma for the matrix."
        raise Unreadable(place, "This Σ could be a sum, or the matrix.", advice)
    return False


def _rest_of_term(tokens: list[Token], start: int) -> list[Token]:
    end = start
    while at(tokens, end).kind not in ("", "SIGN", "RELATION", "CLOSE", "BREAK", "COMMA"):
        end = closing(tokens, end) + 1
    return tokens[start:end]

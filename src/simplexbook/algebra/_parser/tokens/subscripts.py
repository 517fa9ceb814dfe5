"""Give every subscript, and every limit in words, its `_` and its braces."""

from ..errors import Unreadable, between
from ..scanner import Token
from ..scanner.spellings import LETTERS, WORDS
from ..vocabulary import Vocabulary
from .brackets import at, braced, closing

# Where only π₁ is declared, a π with no tag is still the number.
_USUAL = {"pi": WORDS["pi"], "delta": WORDS["delta"], "Sigma": LETTERS["Sigma"]}


def brace_worded_limits(tokens: list[Token], _: Vocabulary) -> list[Token]:
    """`sum over k of` and `sum from k=1 to K of` become `sum_{…}`."""
    result: list[Token] = []
    for position, token in enumerate(tokens):
        if token.kind != "KEYWORD":
            result.append(token)
        elif token.value == "of" and any(t.kind == "KEYWORD" for t in tokens[:position]):
            result.append(token.implied("CLOSE", "}"))
        elif at(result, len(result) - 1).kind == "BIG" and any(
            later[:2] == ("KEYWORD", "of") for later in tokens[position + 1 :]
        ):
            result += [token.implied("SUB"), token.implied("OPEN", "{")]
        else:
            advice = "Write a sum as sum_k (…) or sum(…, k), and a fraction with /."
            raise Unreadable(token, f"The word {token.value} is not understood here.", advice)
    return result


def brace_subscripts(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """`qj`, `q_j` and `q[j]` each become a name, SUB and a bracket."""
    return _Subscripts(tokens, vocabulary).braced()


class _Subscripts:
    """One pass from left to right, which edits its own copy of the tokens."""

    def __init__(self, tokens: list[Token], vocabulary: Vocabulary) -> None:
        self.tokens, self.vocabulary = list(tokens), vocabulary
        self.bare_stems = (vocabulary.stems - vocabulary.names) & _USUAL.keys()

    def braced(self) -> list[Token]:
        position = 0
        while position < len(self.tokens):
            token, following = self.tokens[position], at(self.tokens, position + 1)
            if token.kind == "NAME" and self.join_declared_name(position):
                continue
            if token.kind == "NAME" and token.value in self.bare_stems:
                token = self.tokens[position] = token.implied(*_USUAL[token.value])
            if self.implies_subscript(token, position + 1):
                self.tokens.insert(position + 1, following.implied("SUB"))
            elif token.kind == "SUB" and following[:2] == ("OPEN", "|"):
                end = closing(self.tokens, position + 1) + 1
                self.tokens[position + 1 : end] = braced(self.tokens[position + 1 : end])
            elif token.kind == "SUB" and following.kind != "OPEN":
                end = self.end_of_subscript(position + 1)
                self.tokens[position + 1 : end] = braced(self.tokens[position + 1 : end])
            position += 1
        return self.tokens

    def join_declared_name(self, position: int) -> bool:
        """Make one token of `x_1`, `x1` or `x_{1}`, if a symbol has that name."""
        stem, first = self.tokens[position], position + 1
        if stem.value not in self.vocabulary.stems:
            return False
        marked = at(self.tokens, first).kind == "SUB"
        first += marked
        if at(self.tokens, first).kind == "OPEN":
            is_entry = self.tokens[first].value != "[" or stem.value in self.vocabulary.arrays
            last = closing(self.tokens, first)
            is_other = self.tokens[first].value == "|" or (is_entry and not marked)
            options = [] if is_other else [(self.tokens[first + 1 : last], last)]
        elif marked or at(self.tokens, first).start == stem.end:
            lasts = reversed(range(first, min(first + 20, len(self.tokens))))
            options = [(self.tokens[first : last + 1], last) for last in lasts]
        else:
            return False
        for parts, last in options:
            name = f"{stem.value}_{''.join(part.value for part in parts)}"
            if name in self.vocabulary.names:
                joined = Token("NAME", name, *between(stem, self.tokens[last]))
                self.tokens[position : last + 1] = [joined]
                return True
        return False

    def implies_subscript(self, token: Token, position: int) -> bool:
        following, vocabulary = at(self.tokens, position), self.vocabulary
        touching = following.start == token.end
        if token.value in vocabulary.functions and following[:2] == ("OPEN", "["):
            end = closing(self.tokens, position)
            inside = {t.value for t in self.tokens[position + 1 : end]} - {","}
            if inside <= set(vocabulary.indices) and at(self.tokens, end + 1).value == "(":
                return True
        if token.kind != "DELTA" and (token.kind != "NAME" or token.value not in vocabulary.arrays):
            return False
        if at(self.tokens, position - 3).kind == "SUB" and token.value in vocabulary.indices:
            return False
        only_array = token.value not in vocabulary.scalars | vocabulary.indices
        if following[:2] == ("OPEN", "["):
            return (touching or only_array) and not self.holds_a_whole_array(position)
        return touching and (self.is_index(position) or (only_array and self.is_size(following)))

    def holds_a_whole_array(self, opening: int) -> bool:
        """`A[x + y]` is a product, and `q[y[i]]` is an entry."""
        vocabulary, tokens = self.vocabulary, self.tokens
        arrays = vocabulary.arrays.keys() - vocabulary.scalars.keys() - vocabulary.indices.keys()
        return vocabulary.has_matrices and any(
            tokens[n].kind == "NAME"
            and tokens[n].value in arrays
            and tokens[n + 1].kind not in ("SUB", "OPEN", "CARET", "NAME")
            for n in range(opening, closing(tokens, opening))
        )

    def is_size(self, token: Token) -> bool:
        scalar = self.vocabulary.scalars.get(token.value)
        return token.kind == "NAME" and bool(getattr(scalar, "is_integer", False))

    def is_index(self, position: int) -> bool:
        token = at(self.tokens, position)
        if token.kind != "NAME" or at(self.tokens, position + 1).kind == "SUB":
            return token.kind == "NUMBER" and token.value.isdigit() and not token.is_bold
        unknown = token.value not in self.vocabulary.names and len(token.value) == 1
        return unknown or token.value in self.vocabulary.indices

    def end_of_subscript(self, first: int) -> int:
        """`δ_jk` has two subscripts, `q_kz_k` has one on each name, and `q_y_i` is nested."""
        tokens, end, owner = self.tokens, first + 1, at(self.tokens, first - 2)
        if at(tokens, first).kind not in ("NAME", "NUMBER", "CONSTANT"):
            advice = "Write it as q_j, or as q_{j+1}."
            raise Unreadable(tokens[first - 1], "A subscript is missing after this.", advice)
        if owner.kind == "BIG" and at(tokens, end).kind == "RELATION":
            return end + 2 if at(tokens, end + 1).kind in ("NAME", "NUMBER") else end
        if tokens[first].value in self.vocabulary.arrays and at(tokens, end).kind == "SUB":
            nested = at(tokens, end + 1).kind == "OPEN"
            return closing(tokens, end + 1) + 1 if nested else min(end + 2, len(tokens))
        array = self.vocabulary.arrays.get(owner.value)
        counts = {2} if owner.kind == "DELTA" else self.vocabulary.counts(array) if array else set()
        while owner.kind != "FUNCTION" and at(tokens, end).start == tokens[end - 1].end:
            wanted = end - first < min(counts, default=0)
            if not self.is_index(end) and not (wanted and self.is_size(tokens[end])):
                break
            end += 1
        if end - first == 1 < min(counts, default=0) and at(tokens, end).kind == "COMMA":
            return end + 2 if self.is_index(end + 1) else end
        return end

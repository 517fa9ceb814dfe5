"""Find where each token ends, and what it means."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import Span, Unreadable, refuse_if_too_long
from ..functions import BUILTINS
from ..vocabulary import Vocabulary, letter_name, spelled
from . import spellings, unsupported
from .bold import without_bold
from .characters import plain_characters
from .probabilities import PROBABILITY, VARIES, probability_name
from .spellings import ACCENTS, ARRAY_WORDS, KEYWORDS, LETTERS, SIGNS, WORDS


class Token(NamedTuple):
    """A token, typed as `text[start:end]`. The kind BIG is a Σ or Π, and MARK is ', ᵀ, ! or %.

    For a name cut from a longer run of letters, `word` is the span of that run, for error messages.
    """

    kind: str
    value: str
    start: int
    end: int
    word: Span | None = None
    is_bold: bool = False

    def implied(self, kind: str, value: str = "") -> "Token":
        """A token that was not typed, with this one's span for error messages."""
        return Token(kind, value, self.start, self.end)


_TOKEN = re.compile(
    rf"""(?P<newline>\r\n | [\n\r\x85\u2028\u2029] | (?:\$\$|\\\])\ *(?:\$\$|\\\[)
        | \\end\{{(?P<display>equation|align)\*?\}}\ *\\begin\{{(?P=display)\*?\}})
    | \\\\(?=(?P<doubled>[a-zA-Z]{{2,}}))
    | (?P<row>\\\\(?:\[[\d.]+(?:pt|mm|em|ex)\])?)
    | \\(?P<side>left|right|[bB]igg?[lr])\s*(?P<bar>\\?\||\\[vV]ert(?![a-zA-Z]))
    | (?P<layout>{spellings.LAYOUT})
    | \\(?P<edge>begin|end)\{{(?P<environment>[a-zA-Z*]+)\}}(?:(?<=array\}})\{{[lcr ]+\}})?
    | \\(?P<font>{"|".join(spellings.FONTS)})(?![a-zA-Z])(?:(?<=name)\*)?\s*
        (?:\{{\s*(?P<styled>\\?\w+|\d*\.\d+)\s*\}} | (?P<unbraced>\\[a-zA-Z]+|[^\W_]))?
    | (?P<primes>\^(?:\\prime(?![a-zA-Z])|\{{(?:\\prime\s*)+\}}))
    | (?P<raised_point>0·\d+ | ^\d+·\d+$)
    | (?P<number>(?:\d+\.\d+|\.\d+|\d+\.(?=[-+*/)\],]|[eE]-?\d)|\d+)(?:[eE][-+−]?\d+)?)
    | \\(?P<accent>{"|".join(filter(str.isascii, ACCENTS))})(?![a-zA-Z])\s*
        (?:\{{\s*\\?(?P<under>[^\W\d_]+)\s*\}} | \\(?P<named>[a-zA-Z]+) | (?P<single>[^\W\d_]))?
    | (?P<barred>[^\W\d_])(?P<mark>[\u0304\u0305\u0302\u0303])
    | (?:sp|sym|sympy|(?:np|numpy)(?:\.linalg)?|math|torch|sb|(?:scipy\.)?special)
        \.(?P<library>[a-zA-Z]\w*)
    | \.(?P<method>(?:sum|prod|max|min)(?=\(\))|dot(?=\())
    | \.(?P<other_method>[a-z]\w+)(?=\()
    | (?<![a-zA-Z])for\s+(?P<loop>[a-zA-Z]\w*)\s+in\s+range(?=\()
    | (?P<keyword>(?<![a-zA-Z])(?:{"|".join(KEYWORDS)})(?=\s))
    | (?P<letters>[a-zA-Z])
    | (?P<colon>(?:(?<=[{{\[,]):|(?<=[{{\[,]\ ):)(?=\ *[,\]}}]))
    | (?P<about>(?<![^\s,(=])~(?=\s*-?\.?\d))
    | (?P<tie>~(?!\s*[(\[]|=(?!~)))
    | (?P<sign>\\left\.|\\[a-zA-Z]+|\\[{{}}%|]|\*\*|//|\.T\b|\.[*/]
        |<=>|--?>|==?>|[=!:<>]=|\.\.\.?|.)""",
    re.VERBOSE | re.DOTALL,
)
# `<w, x>` is an inner product, but `0<a, b>0` and `0 < a, b > 0` are two inequalities.
_ANGLED = re.compile(r"<(?=[^\s=])([^<>=,\n]+,[^<>=,\n]+)(?:(?<![\s-])|(?<=_-))>(?![=\d])")
_RUN_OF_LETTERS = re.compile("[a-zA-Z]+")
_TEST_IN_BRACKETS = re.compile(
    r"""[\s_]*(?:\\[a-zA-Z]+|\\!|\s)*\\?[\[({]
    (?:[^\[\](){}]|\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|(?<=\\)\{)*?(?:[=≠<>≤≥]|\\(?:neq?|[lg](?:eq?|t))\b)""",
    re.VERBOSE,
)
_HAS_CASES = re.compile(r"cases|otherwise|\belse\b|\bif\b|\b(?:and|or)\b[^()\[\]]*[<>≤≥=].*[)\]]")
_WORD = "|".join(map(re.escape, spellings.CLAUSES))
_CLAUSE = re.compile(
    rf"""\\(?:text\w*|mbox|mathrm)\s*\{{[\s~]*({_WORD})(?:[\s~.,]|\\[ ,])*\}}
    | \\(?:text\w*|mbox)\s*\{{\s*({_WORD})\s*(?=\$)
    | (?<![\w{{]) ({_WORD})(?![a-zA-Z_])(?!\s+\w+\s+in\s+range)""",
    re.VERBOSE,
)


def _is_bold(match: re.Match) -> bool:
    return match["font"] in (*spellings.BOLD_FONTS, "vec", "mathbb")


def scan(text: str, vocabulary: Vocabulary) -> list[Token]:
    refuse_if_too_long(text)
    return list(_Scanner(text, vocabulary).tokens())


class _Scanner:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        characters, self.bold = without_bold(list(plain_characters(text)), vocabulary.names)
        self.text = _ANGLED.sub(r"⟨\1⟩", "".join(char for char, _ in characters))
        self.places = [place for _, place in characters]
        self.is_latex = "\\" in text
        self.vocabulary = vocabulary
        self.declared = vocabulary.names | vocabulary.stems

    def place(self, start: int, end: int) -> Span:
        return Span(self.places[start], self.places[end - 1] + 1)

    def tokens(self) -> Iterator[Token]:
        position, word = 0, Span(0, 0)
        has_cases = _HAS_CASES.search(self.text)
        while match := _TOKEN.match(self.text, position):
            start, position = match.span()
            if found := self.probability(start):
                position = found.end()
                yield Token("NAME", spelled(probability_name(found)), *self.place(start, position))
            elif has_cases and start >= word.end and (clause := _CLAUSE.match(self.text, start)):
                position, value = (
                    clause.end(),
                    spellings.CLAUSES[clause[1] or clause[2] or clause[3]],
                )
                yield (token := Token("CLAUSE", value, *self.place(start, position)))
                yield from [token.implied("OPEN", "{")] * bool(clause[2])
            elif match["letters"]:
                if start >= word.end:
                    word = Span(*_RUN_OF_LETTERS.search(self.text, start).span())  # type: ignore[union-attr]
                    self.refuse_if_unsupported(self.text[start : word.end], word)
                kind, value, position = self.first_name(start)
                place = self.place(start, position)
                token = Token(kind, value, *place, self.place(*word), place.start in self.bold)
                yield self.named(token)
            elif not (match["layout"] or (match["tie"] and self.is_latex)):
                place = self.place(start, position)
                is_bold = _is_bold(match) or not self.bold.isdisjoint(range(*place))
                token = self.named(Token(*self.meaning(match, place), *place, is_bold=is_bold))
                yield from [token._replace(value="|")] * 2 if token.value == "||" else [token]

    def probability(self, start: int) -> re.Match | None:
        """A probability that is declared as one number, in a text where it cannot vary."""
        found = PROBABILITY.match(self.text, start)
        is_name = found and spelled(probability_name(found)) in self.vocabulary.scalars
        return found if is_name and not VARIES.search(PROBABILITY.sub(" 2 ", self.text)) else None

    def named(self, token: Token) -> Token:
        """A bold letter may be declared apart from the plain one."""
        name = f"{token.value.rpartition(' ')[2]}bold"
        is_apart = token.is_bold and name in self.declared
        return token._replace(kind="NAME", value=name) if is_apart else token

    def refuse_if_unsupported(self, word: str, span: Span) -> None:
        """Refuse a word such as `lim`, but not a label (`limit = 1`) or subscripts (`X_{if}`)."""
        is_label = self.text[span.end :].lstrip().startswith("=")
        is_name = word in self.declared or self.text.endswith(("_", "_{", "["), 0, span.start)
        if word.lower() in unsupported.NOTATIONS and not (is_name or is_label):
            raise unsupported.refusal(self.place(*span), word.lower())

    def meaning(self, match: re.Match, place: Span) -> tuple[str, str]:
        if match["newline"]:
            return "BREAK", "\n"
        if match["row"] or match["doubled"]:
            return self.row_break(match["doubled"] or "", place)
        if match["bar"]:
            is_left = match["side"] == "left" or match["side"].endswith("l")
            return "LEFT_BAR" if is_left else "RIGHT_BAR", SIGNS[match["bar"]][1]
        if match["edge"]:
            return self.environment(match["edge"], match["environment"], place)
        if match["font"]:
            return self.styled(match, place)
        if match["colon"]:
            return "COLON", ":"
        if match["primes"]:
            return "MARK", "'" * match[0].count("prime")
        if match["raised_point"]:
            advice = "Write a decimal as 0.5, and a product with *."
            raise Unreadable(place, "This dot could be a decimal point, or a product.", advice)
        if match["number"]:
            return "NUMBER", match[0].replace("−", "-")
        if match["accent"] or match["mark"]:
            return self.accented(match, place)
        if match["keyword"]:
            return self.whole(match["keyword"])
        if match["about"]:
            return "RELATION", "="
        if match["loop"] or match["method"] or match["other_method"] or match["library"]:
            return self.python(match, place)
        return self.sign(match[0], place)

    def row_break(self, following: str, place: Span) -> tuple[str, str]:
        r"""`\\log x` could be a line break before log x, or `\log x` with its backslash doubled."""
        commands = {*SIGNS, r"\left", r"\right", r"\begin", *(f"\\{f}" for f in spellings.FONTS)}
        is_name = following in {*WORDS, *ACCENTS, *self.declared}
        if is_name or f"\\{following}" in commands:
            advice = f"Write \\{following} with one backslash, or put a space after a line break."
            raise Unreadable(place, "This backslash is doubled.", advice)
        return "BREAK", "\\\\"

    def environment(self, edge: str, name: str, place: Span) -> tuple[str, str]:
        if name in ("cases", "dcases"):
            return edge.upper(), "cases"
        if name in ("matrix", "pmatrix", "bmatrix", "smallmatrix", "array"):
            return edge.upper(), name
        if name in unsupported.NOTATIONS:
            raise unsupported.refusal(place, name)
        advice = "Write the formula without it."
        raise Unreadable(place, f"The environment {name} is not understood here.", advice)

    def styled(self, match: re.Match, place: Span) -> tuple[str, str]:
        """An upright name is that name, and a bold array is that array.

        In any other font a letter is a symbol of its own, so 𝓛 is not L.
        """
        font, typed = match["font"], match["styled"] or match["unbraced"]
        if not typed:
            advice = "Leave out remarks, and put at most one name in its braces."
            raise Unreadable(place, f"What is in this \\{font} cannot be checked.", advice)
        word = "".join(map(letter_name, typed.lstrip("\\")))
        is_number = word.replace(".", "").isdecimal()
        is_vector = font in (*spellings.BOLD_FONTS, "vec")
        if font in spellings.UPRIGHT_FONTS or (is_vector and is_number):
            self.refuse_if_unsupported(word, Span(*match.span()))
            if is_number:
                return "NUMBER", word
            return self.whole(word) if word == typed else self.sign(typed, place)
        if font + word in self.declared:
            return "NAME", font + word
        if word in ("1", "I") and font != "vec" and _TEST_IN_BRACKETS.match(self.text, match.end()):
            return "NUMBER", "1"
        if word == "E":
            return "CONSTANT", "E"
        vocabulary = self.vocabulary
        is_whole = is_vector or (font == "mathbb" and not self.text.startswith("(", match.end()))
        if vocabulary.has_matrices and word in {"1", "I"} - self.declared and is_whole:
            return "NUMBER" if is_number else "NAME", word
        if font == "mathsf" and word in ARRAY_WORDS:
            return ARRAY_WORDS[word]
        is_array = word in vocabulary.arrays and not (
            vocabulary.in_entries and word in vocabulary.scalars
        )
        is_known = is_array or word in vocabulary.stems or word in vocabulary.functions
        return "NAME", word if is_vector and is_known else f"\\{font} {word}"

    def accented(self, match: re.Match, place: Span) -> tuple[str, str]:
        letter = match["under"] or match["named"] or match["single"] or match["barred"]
        if not letter:
            advice = r"Put it on one letter, as in \bar{x}, or write out what it stands for."
            raise Unreadable(place, "This accent is not on a letter.", advice)
        return "NAME", "".join(map(letter_name, letter)) + ACCENTS[match["accent"] or match["mark"]]

    def python(self, match: re.Match, place: Span) -> tuple[str, str]:
        if match["loop"]:
            return "LOOP", match["loop"]
        if match["method"]:
            return "METHOD", match["method"]
        if method := match["other_method"]:
            advice = "The only methods are .sum(), .prod(), .max(), .min() and .dot(z)."
            raise Unreadable(place, f"This use of .{method} cannot be checked.", advice)
        name = match["library"]
        if name.lower() in spellings.LIBRARY:
            return spellings.LIBRARY[name.lower()]
        if self.vocabulary.is_numerical and name in self.vocabulary.functions:
            return "NAME", name
        if name.lower() in unsupported.NOTATIONS | unsupported.NAMES:
            raise unsupported.refusal(place, name.lower())
        raise Unreadable(place, f"{match[0]} cannot be checked.", "Write it out as a formula.")

    def sign(self, text: str, place: Span) -> tuple[str, str]:
        """The meaning of one character, or of a LaTeX command."""
        if text in SIGNS:
            is_plain = SIGNS[text][1] == "·" and not self.vocabulary.has_matrices
            return SIGNS["*" if is_plain else text]
        name = text[1:] if text.startswith("\\") else "".join(map(letter_name, text))
        if len(name) > 1 and name in self.declared:
            return "NAME", name
        if text in unsupported.NOTATIONS or text == "∞":
            raise unsupported.refusal(place, text)
        if re.fullmatch(r"\\[a-zA-Z]", text):
            advice = "Remove the backslash, or start a new line."
            raise Unreadable(place, f"The command {text} has no meaning here.", advice)
        name = re.sub("^var(?=epsilon|theta|kappa|rho|phi)", "", name)
        if name.isalpha():
            return LETTERS[name] if name in LETTERS.keys() - self.declared else self.whole(name)
        shown = text if text.isprintable() else f"U+{ord(text):04X}"
        advice = "Write one formula, with + - * / ^ and brackets."
        raise Unreadable(place, f"The character {shown} has no meaning here.", advice)

    def whole(self, word: str) -> tuple[str, str]:
        """The kind and value of a complete word: a declared name first, then a built-in one."""
        if word in self.declared:
            return "NAME", word
        if word in ARRAY_WORDS:
            return ARRAY_WORDS[word]
        if word in KEYWORDS:
            return ("TO", "..") if word == "to" else ("KEYWORD", word)
        return ("CONSTANT", "e") if word in ("e", "E") else WORDS.get(word.lower(), ("NAME", word))

    def first_name(self, start: int) -> tuple[str, str, int]:
        """Take the longest name that begins here, so that `lnL` is ln L and `vs` is v·s."""
        rest = self.text[start : start + 40]
        if (accented := re.match("([a-zA-Z]+)_(bar|hat|tilde)", rest)) and (
            accented[1] + accented[2] in self.declared
        ):
            return "NAME", accented[1] + accented[2], start + accented.end()
        found = [name for name in self.declared if rest.startswith(name) and "_" not in name]
        found += [rest[: len(word)] for word in WORDS if self.begins(rest, word)]
        found += [word for word in ARRAY_WORDS if self.acts(word, start)]
        longest = max(found, key=len, default=rest[0])
        if (foreign := spellings.FOREIGN.match(self.text, start)) and len(foreign[0]) > len(
            longest
        ):
            longest = foreign[0]
        end = start + len(longest)
        if longest == "pi" and "p" in self.vocabulary.arrays and "pi" not in self.declared:
            return "PI", "pi", end
        self.refuse_if_also_a_product(longest, self.place(start, end))
        is_label = longest in ARRAY_WORDS and not self.acts(longest, start)
        return *(("NAME", longest) if is_label else self.whole(longest)), end

    def acts(self, word: str, start: int) -> bool:
        """Whether `tr` or the like begins here, unlike in `X^Tr` and in the product `2tr`."""
        if not self.text.startswith(word, start) or self.text.endswith(("^", "_"), 0, start):
            return False
        after = self.text[start + len(word) :]
        if set(word) <= self.declared:
            return after.startswith(("(", "[")) and self.vocabulary.has_matrices
        return bool(re.match(r"\s*[^\s=a-z]|\s+[a-z]", after))

    def refuse_if_also_a_product(self, word: str, place: Span) -> None:
        """Where a is a symbol, `asin(x)` could be a·sin(x)."""
        letter, rest = word[0], word[1:]
        is_two_functions = word not in self.declared and {word, rest} <= BUILTINS.keys()
        if is_two_functions and letter in self.vocabulary.scalars:
            other = f"arc{rest}" if letter == "a" else f"log{rest}"
            message = f"{word} could be one function, or {letter} times {rest}."
            raise Unreadable(place, message, f"Write {other} or {letter}*{rest}.")

    def begins(self, rest: str, word: str) -> bool:
        """Whether `rest` begins with the built-in `word`.

        `log2` could be log 2, and `Ln` could be L·n, so those count only before a bracket.
        """
        typed = rest[: len(word)]
        if typed.lower() != word:
            return False
        doubtful = word in ("log2", "log10") or (typed != word and set(typed) <= self.declared)
        return not doubtful or rest[len(word) :].startswith(("(", "["))

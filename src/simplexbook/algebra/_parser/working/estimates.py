r"""Books solve an equation in θ, and then call the solution `\hat θ`, `θ^*` or `θ_ML`."""

import re

from ..spelling import symbol_name

_LETTER = r"(?:\\[a-zA-Z]+|[^\W\d_])"
_BOLD = r"\\(?:boldsymbol|mathbf|bm|vec)"
_STEM = rf"(?:{_BOLD}\s*\{{\s*{_LETTER}\s*\}}|(?:{_BOLD}\s*)?{_LETTER})"
_TAG = r"(?:MLE?|MAP|O?LS|mle|map|ols|ridge|opt|hat)"
_MARKED = [
    rf"\\(?:wide)?hat\s*(?P<open>\{{\s*)?(?P<stem>{_STEM})(?P<rest>[_^]\w)?(?(open)\s*\}})",
    r"(?P<stem>[^\W\d_])(?P<rest>)\u0302",
    rf"""(?P<stem>{_STEM}|(?<![a-zA-Z\\])[a-z]{{2,7}})(?P<rest>_\w|_\{{\w\}}|\^2|²|)
    (?: [_^](?P<open>\{{)?(?:\\(?:text|mathrm)\{{{_TAG}\}}|(?:\\rm\ )?{_TAG}\b)(?(open)\}})
      | \^(?:\*|\\star|\\ast|\{{(?:\*|\\star|\\ast)\}}) | [*∗](?=\s*[=)+]) )""",
]
_PATTERNS = [re.compile(pattern, re.VERBOSE) for pattern in _MARKED]
_BREAK = re.compile(r"(\n|\\\\|=>|[⇒⟹⇔⟺]|\\(?:implies|iff|(?:Longr|R|Leftr)ightarrow)\b)")
_NUMBER = r"(?:_\d|_\{\d\}|[₀-₉])?"
_WORD = re.compile(rf"(?:\\[a-zA-Z]+|[a-z]{{2,}}|[^\W\d_²]){_NUMBER}")


def without_estimates(working: str, given: str) -> tuple[str, int]:
    """Take such marks off the letters that an earlier line has. Also give the first line changed.

    A mark stays if the givens have it, or if its line has the bare letter too. ŷ is a prediction.
    """
    lines = _BREAK.split(working.strip())
    marked = {m[0] for pattern in _PATTERNS for m in pattern.finditer(given)}
    plain = list(lines)
    for n, line in enumerate(lines):
        earlier = _bare_letters("\n".join(lines[:n])) - {"y"}
        bare = _bare_letters(line)

        def stem(match: re.Match, earlier: set[str] = earlier, bare: set[str] = bare) -> str:
            number = re.match(_NUMBER, (match["rest"] or "") + match.string[match.end() :])
            letter = symbol_name(match["stem"] + (number[0] if number else ""))
            is_kept = letter not in earlier or letter in bare or match[0] in marked
            return match[0] if is_kept else f" {match['stem']}{match['rest'] or ''}"

        for pattern in _PATTERNS:
            plain[n] = pattern.sub(stem, plain[n])
    changed = (n for n, line in enumerate(lines) if line != plain[n])
    numbers = (1 + len(re.findall(r"\n|\\\\(?!\s*\n)", "".join(lines[:n]))) for n in changed)
    return "".join(plain), next(numbers, 0)


def bare_words(text: str) -> list[str]:
    """The letters and words that carry no such mark, in alphabetical order."""
    for pattern in _PATTERNS:
        text = pattern.sub(" ", text)
    return sorted(set(_WORD.findall(text)))


def _bare_letters(text: str) -> set[str]:
    """`Xw` has two letters, and `theta` and `log` are words. `xw` may be either."""
    words = bare_words(text)
    pairs = [
        word
        for word in words
        if re.fullmatch("[a-z]{2}", word) and word not in ("mu", "nu", "pi", "ln")
    ]
    return set(map(symbol_name, [*words, *"".join(pairs)]))

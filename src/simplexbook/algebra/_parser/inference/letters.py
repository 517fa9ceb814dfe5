"""Sort the letters of a text into indices, sizes, labels, functions and other names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ..spelling import symbol_name
from .places import (
    are_names,
    begins_definition,
    is_an_array,
    is_bounded,
    is_picked,
    is_subject,
    rest_after,
)
from .probabilities import without_probabilities
from .uses import BINDERS, LAYER, TRANSPOSE, Use, plain, uses_in
from .words import believed, defined_words, factors_apart

if TYPE_CHECKING:
    from ..declarations.table import SymbolTable

_USUAL_INDICES, _POSSIBLE_INDICES = set("ijkl"), set("abcdmnrst")
_FUNCTIONS = {*["f", "g", "h", "F", "G", "L", "J", "sigma", "phi", "varphi", "ell", "mathcalL"]}
# Each has a usual meaning when it is called, so it is never taken for any function at all.
_CONVENTIONAL = {"B", "D", "H", "N", "Phi", "Q", "p", "q", "zeta"}
_ANGLES = ("sin", "cos", "tan", "atan", "arctan")
_ONES = re.compile(r"(?<![\w^])1\}?_\{?([nNKDdmM])(?![\w=]| ?[=<>])")
_LIMIT = re.compile(
    r"""(?<!\w)([a-zA-Z]) \s* (?: =\s*\d\s*(?:\.\.\.?|to) | ,\s*\d\s*, | \s in\ range\( )
    \s* ([a-zA-Z])(?![a-zA-Z])""",
    re.VERBOSE,
)


class Mention(NamedTuple):
    """A use of a name, in the formula with this number, with its subscripts as they were typed."""

    use: Use
    subscripts: tuple[str, ...]
    formula: int


class Letters:
    """`formulas` are the givens', and last the working.

    limits    each index, with the upper limits that were typed for it
    labels    the names that stand in a subscript, as y does in q_{y_i}
    mentions  the uses of each name that is neither an index nor a size
    ends      the sizes that stand as subscripts, as K does in z_K
    joined    the subscripts of each δ
    heads     the name that each given defines, by the given's number
    """

    def __init__(self, table: "SymbolTable", formulas: Sequence[str]) -> None:
        texts = [without_probabilities(plain(text), table.probabilities) for text in formulas]
        self.table, self.texts = table, factors_apart(texts, table.stated)
        self.words = {name.partition("_")[0] for name in table.stated} | defined_words(
            self.texts, table.stated
        )
        self.words |= table.marked
        self.uses = believed(
            [list(uses_in(text, self.words)) for text in self.texts], self.words, table.stated
        )
        self.every = [use for uses in self.uses for use in uses]
        self.letters = {use.stem for use in self.every if not use.is_word}
        unmarked = (u for u in self.every if not (u.is_word or u.lower or u.upper))
        self.bare = {u.stem for u in unmarked if not _is_a_subscript_of_a_bracket(u)}
        self.limits: dict[str, list[str]] = {index: [] for index in table.indices}
        self.labels: set[str] = set()
        self.from_zero = {i for i, bounds in table.indices.items() if bounds and bounds[0] == 0}
        self._find_bound_indices()
        self.ends = self._last_subscripts()
        self._find_free_indices()
        self._find_labels()
        self.sizes = {*table.sizes, *self._letters_in_limits()} - self.limits.keys()
        self.mentions: dict[str, list[Mention]] = defaultdict(list)
        self.joined: list[tuple[str, ...]] = []
        for formula, uses in enumerate(self.uses):
            for use in uses:
                self._note(use, formula)
        self.mentions = {n: found for n, found in self.mentions.items() if self._is_name(n, found)}
        self.heads = {
            mention.formula: name
            for name, found in self.mentions.items()
            for mention in found
            if mention.formula < len(formulas) - 1 and begins_definition(mention.use)
        }
        self.functions = {name for name in self.mentions if self._is_function(name)}

    def _find_bound_indices(self) -> None:
        for use in filter(self._is_binder, self.every):
            names = re.split(r"=|≠|!|<|>|∈|:|\\(?:neq?|in|leq?)\b", use.lower)[0]
            is_whole = re.fullmatch(r"[^=]*=\s*[01]", use.lower)
            for index in re.findall("[a-zA-Z]", names if "\\" not in names else ""):
                self.limits.setdefault(index, []).extend([use.upper] * bool(is_whole and use.upper))
                self.from_zero |= {index} if is_whole and use.lower.endswith("0") else set()
        for index, limit in _LIMIT.findall("\n".join(self.texts)):
            self.limits.setdefault(index, []).append(limit)

    def _find_free_indices(self) -> None:
        """A subscript is an index if its letter is a usual one, or its array has others."""
        scripts = [u.lower for u in self.every if not (u.is_word or self._is_binder(u))]
        sizes = self._letters_in_limits() | {*self.table.sizes}
        free = _USUAL_INDICES | (_POSSIBLE_INDICES - self.bare)
        free -= sizes | {*self.table.stated} | {u.stem for u in self.every if u.lower or u.is_bold}
        for use in (u for uses in self.uses[:-1] for u in uses if is_bounded(u)):
            own = {u.lower for u in self.every if u.stem == use.stem}
            if re.fullmatch("[a-z]", use.lower) and not own & {*self.letters, *sizes}:
                free.add(use.lower)
        paired = set("pquv") - self.bare - sizes - {*self.table.stated}
        for script in sorted(scripts, key=len):
            letters = re.findall(r"[a-zA-Z]", re.sub(r"\w[_\[]", "", script))
            is_listed = len(letters) == 1 or not script.isalpha() or {*script} <= _USUAL_INDICES
            is_pair = len(script) == 2 and script not in ("in", "ls", "ml", "tr", "up")
            if (
                "\\" not in script
                and (is_listed or is_pair)
                and set(letters) <= free | {*self.limits} | (paired if is_pair else set())
            ):
                self.limits |= {letter: [] for letter in letters if letter not in self.limits}
        for use in self.every:
            if re.fullmatch(r"\([ijknm]\)", use.upper) and use.upper[1] in free:
                self.limits.setdefault(use.upper[1], [])
        indexed = {u.stem for u in self.every if u.lower in self.limits and not self._is_binder(u)}
        indexed |= {name for name, stated in self.table.stated.items() if stated.axes}
        for use in self.every:
            is_new = use.lower not in {*sizes, *self.table.stated, *self.limits}
            if use.stem in indexed and re.fullmatch("[a-z]", use.lower) and is_new:
                self.limits[use.lower] = []

    def _find_labels(self) -> None:
        for letter in sorted(self.limits.keys() & set("cty")):
            scripts = [u for uses in self.uses[:-1] for u in uses if letter in u.lower.split(",")]
            is_summed = any(self._is_binder(u) and u.lower.startswith("y") for u in self.every)
            is_label = any(map(is_picked, scripts)) or bool(
                scripts and letter == "y" and not is_summed
            )
            is_label |= any(_is_in_a_delta(letter, uses) for uses in self.uses[:-1])
            is_hot = any(
                use.stem in ("y", "t") and use.after.replace(" ", "") == "=1" for use in scripts
            )
            if is_hot or (is_label and not any(map(is_subject, scripts))):
                self.labels.add(letter)
                del self.limits[letter]
                if bounds := self.table.indices.pop(letter, None):
                    self.table.label_ranges[letter] = bounds

    def _is_binder(self, use: Use) -> bool:
        if use.stem not in ("Sigma", "Pi"):
            return use.is_word and use.stem in BINDERS
        if use.is_bold or use.is_inverted or use.is_transposed or use.stem in self.table.stated:
            return "=" in use.lower
        is_named = any(u.stem == use.stem and (u.is_bold or u.is_inverted) for u in self.every)
        if use.lower and not (is_named and not re.match(r"\s*[\w\\(\[]", use.after)):
            return not is_named or "=" in use.lower or not any(map(_is_family, self.every))
        return not is_named and bool(re.search(r"^[^=]*[_\[]", use.after))

    def _letters_in_limits(self) -> set[str]:
        limits = [use.upper for use in self.every if self._is_binder(use)]
        limits += [limit for found in self.limits.values() for limit in found]
        limits += [u.lower for u in self.every if u.stem in ("I", "mathbbI") and len(u.lower) == 1]
        limits += _ONES.findall("\n".join(self.texts))
        named = (use for limit in limits for use in uses_in(limit) if not use.is_word)
        found = {symbol_name(use.stem + f"_{use.lower}" * bool(use.lower)) for use in named}
        heads = {uses[0].lower for uses in self.uses[:-1] if uses and begins_definition(uses[0])}
        return (found | self.ends) - (heads & _USUAL_INDICES)

    def _last_subscripts(self) -> set[str]:
        """Beside x_i, the D of x_D or of x_{D-1} is the length of x."""
        small = [use for use in self.every if use.stem.islower() and not use.is_word]
        indexed = {use.stem for use in small if use.lower in _USUAL_INDICES}
        ends = (
            re.fullmatch(r"([KDNCM])(?: ?[-−] ?1)?", u.lower) for u in small if u.stem in indexed
        )
        return {end[1] for end in ends if end} - {*self.table.stated}

    def _subscripts(self, script: str) -> tuple[str, ...]:
        """The subscripts in a script, or none if it is a tag such as `new`, `1` or `θ`."""
        whole = {*self.limits, *self.sizes, *self.labels}
        whole |= {name for name, s in self.table.stated.items() if s.is_integer and not s.axes}
        parts = [part.strip() for part in script.split(",")]
        if len(parts) == 1 and (script.isalnum() or re.fullmatch(r"\w \w", script)):
            parts = list(script.replace(" ", ""))
        letters = set(re.findall("[a-zA-Z]", re.sub(r"\w(?:[_\[]|\^\{?\()", "", script)))
        return tuple(parts) if letters and letters <= whole and "\\" not in script else ()

    def _note(self, use: Use, formula: int) -> None:
        if use.is_word or self._is_binder(use):
            if use.stem in ("nabla", "grad", "partial", "hess", "hessian"):
                for variable in uses_in(use.lower, self.words):
                    variable.has_arrow |= use.stem != "partial" and not variable.lower
                    self._note(variable, formula)
            if use.stem == "delta":
                self.joined.append(self._subscripts(use.lower))
            return
        lower = self._subscripts(use.lower or self._summed_arguments(use))
        if not lower and (stated := self.table.stated.get(use.stem)) and stated.axes:
            lower = self._subscripts(use.lower[: len(stated.axes)]) * (len(use.lower) < 4)
            lower *= set(use.lower[len(stated.axes) :]) <= self.table.stated.keys()
        upper = self._subscripts(use.upper[1:-1]) if use.upper.startswith("(") else ()
        if not lower and self._is_numbered_entry(use):
            lower = tuple(use.lower.replace(",", ""))
        if use.is_numbered and not lower and not self._is_one_of_a_list(use):
            use.lower = ""
        if "0" in lower and len(lower) == 2 and not self.from_zero and use.stem != "delta":
            # The biases w_{k0} are an array of their own.
            use, lower = replace(use, stem=f"{use.stem}_0"), tuple(s for s in lower if s != "0")
        if LAYER.fullmatch(use.upper) and not self._is_tag(use):
            for power in uses_in(use.upper):
                self._note(power, formula)
        for inner in (u for part in lower + upper for u in uses_in(part)):
            if inner.lower or inner.upper or inner.stem in self.labels:
                self.labels.add(inner.stem)
                self._note(inner, formula)
        tags = f"_{{{use.lower}}}" * bool(use.lower and not lower)
        if use.upper and not upper and self._is_tag(use):
            tags += f"^{{{use.upper}}}"
        name = symbol_name(f"\\{use.stem} {tags}") if tags else use.stem
        if name == "delta" and len(lower) == 2:
            self.joined.append(lower)
        elif lower or upper or name not in {*self.limits, *self.sizes}:
            self.mentions[name].append(Mention(use, upper + lower, formula))

    def _is_one_of_a_list(self, use: Use) -> bool:
        """`x2` could be x², unless a given defines or bounds it, or a name such as x1 is used."""
        is_given = any(
            (u.stem, u.lower) == (use.stem, use.lower) and is_subject(u)
            for uses in self.uses[:-1]
            for u in uses
        )
        is_stated = f"{use.stem}_{use.lower}" in self.table.stated
        return is_given or is_stated or any(u.lower in ("0", "1") for u in self.every)

    def _summed_arguments(self, use: Use) -> str:
        """In Σ_x p(x), p is an array, if it is never called at anything else."""
        calls = {u.arguments for u in self.every if u.stem == use.stem} - {None}
        is_summed = len(calls) == 1 and use.arguments in self.limits
        return use.arguments if is_summed and use.stem not in self.table.stated else ""  # type: ignore[return-value]

    def _is_tag(self, use: Use) -> bool:
        """`W^{(2)}` is a name of its own, unless W is declared or is used with no such script."""
        if LAYER.fullmatch(use.upper):
            is_layered = all(LAYER.fullmatch(u.upper) for u in self.every if u.stem == use.stem)
            is_free = symbol_name(use.upper).rstrip("-+1") not in {*self.limits, *self.sizes}
            return is_layered and is_free and use.stem not in ("e", *self.table.stated)
        if not use.upper.startswith("("):
            return True
        is_simple = re.fullmatch(r"\((?:\d|\\?[a-zA-Z]+(?:\s*[-+]\s*\d|\{[a-z]+\})?)\)", use.upper)
        has_variable = any(inner.stem in self.bare for inner in uses_in(use.upper))
        stated = self.table.stated.get(use.stem)
        return bool(is_simple) and not (
            has_variable or use.stem in ("e", "psi") or (stated and not stated.axes)
        )

    def _is_numbered_entry(self, use: Use) -> bool:
        """`z_1` is an entry if z has indices or is declared as an array, and else a name."""
        if use.lower == "0":
            return any(u.stem == use.stem and u.lower in self.from_zero for u in self.every)
        if (
            not re.fullmatch(r"[1-9][\d,]*", use.lower)
            or f"{use.stem}_{use.lower}" in self.table.stated
        ):
            return False
        if stated := self.table.stated.get(use.stem):
            return bool(stated.axes) and not (use.is_bold and len(stated.axes) == 1)
        in_softmax = rf"^{use.stem}\s*=\s*\S*softmax|softmax\}}?\({use.stem}\)"
        is_indexed = any(u.stem == use.stem and self._subscripts(u.lower) for u in self.every)
        is_indexed |= any(re.search(in_softmax, text) for text in self.texts)
        is_indexed |= use.stem in self.bare and not is_an_array(use) and self._has_numbered_rows()
        return is_indexed or (use.stem in self.table.arrays and not use.is_bold)

    def _has_numbered_rows(self) -> bool:
        """W_12 beside W is an entry, unless it is used as a block. Then x_1 beside x is one too."""
        pairs = [u for u in self.every if re.fullmatch(r"[1-9],?[1-9]", u.lower)]
        pairs = [use for use in pairs if use.stem in self.bare and use.stem[0].isupper()]
        return bool(pairs) and not any(u.is_bold or u.is_inverted or is_an_array(u) for u in pairs)

    def _is_name(self, name: str, found: list[Mention]) -> bool:
        """Whether this is no built-in name, such as e, π, I, or the E of an expectation."""
        uses = [mention.use for mention in found]
        givens = range(len(self.texts) - 1)
        is_given = any(m.formula in givens and is_subject(m.use) for m in found)
        if name in self.table.stated:
            return True
        if (name.startswith("E_") or name in ("E", "mathbbE", "P", "mathbbP")) and any(
            u.after[:1] in "[(" for u in uses if u.after
        ):
            is_summed = name == "P" and any(mention.subscripts for mention in found)
            is_given |= name[0] == "E" and not self.table.random and any(map(_is_varied, uses))
            return is_summed or (is_given and not any(use.after.startswith("[") for use in uses))
        if name in ("C", "V") and all(use.after.startswith(("(", "[")) for use in uses):
            is_binomial = all((use.arguments or "").count(",") == 1 for use in uses)
            return is_given or not (is_binomial if name == "C" else self.table.random)
        if name in _CONVENTIONAL and any(are_names(use.arguments or "") for use in uses):
            is_array = any(mention.subscripts or mention.use.is_bold for mention in found)
            return is_given or is_array
        if name == "delta" and all("," in (use.arguments or "") for use in uses):
            return is_given
        if name in ("delta", "gamma", "D") and all(map(_is_a_builtin_call, uses)):
            return is_given
        if name in ("Delta", "d") and all(map(_is_an_increment, uses)):
            return False
        if name == "pi":
            is_varied = any(re.search(r"(?:∂|partial|1\s*[-−])\s*$", use.before) for use in uses)
            is_varied &= not any(use.is_word and use.stem in _ANGLES for use in self.every)
            return is_given or is_varied or any(m.subscripts or m.use.is_bold for m in found)
        if name in ("Gamma", "psi") and all(use.arguments is not None for use in uses):
            return is_given
        if name == "E":
            is_an_entry = any(
                m.subscripts and re.match(r"\s*(?:[-−+=)}/\n]|$)", m.use.after) for m in found
            )
            is_varied = any(map(_is_varied, uses))
            return is_given or is_an_entry or is_varied or any(map(is_an_array, uses))
        if name == "I":
            return is_given and not any(use.is_bold for use in uses)
        is_unit = name.startswith("e_") and any(u.is_bold or u.is_transposed for u in uses)
        if name == "e" and any(_is_a_parameter(m.use) for m in found if m.formula in givens):
            return True
        if name == "e" and not is_unit and not any(re.match(r"\^|\*\*", u.after) for u in uses):
            # One that no given holds may be a unit vector, or the vector of ones.
            is_array = any(m.subscripts or is_an_array(m.use) for m in found)
            return is_given or (is_array and found[0].formula < len(self.texts) - 1)
        if name == "e" or is_unit:
            return any(m.formula < len(self.texts) - 1 and begins_definition(m.use) for m in found)
        return not name.startswith(("mathbb", "mathcalN"))

    def _is_function(self, name: str) -> bool:
        """`f(x)` is a call, and `p(1 - p)` a product. A function that is also used bare is both."""
        if stated := self.table.stated.get(name):
            return stated.kind == "function" or name in self.table.images
        uses = [mention.use for mention in self.mentions[name]]
        calls = [use for use in uses if use.arguments is not None and not use.is_transposed]
        if len(calls) < len(uses):
            calls = [use for use in calls if not TRANSPOSE.match(rest_after(use))]
        if any(self._summed_arguments(use) for use in calls):
            return False
        if name in self.heads.values():
            heads = [m.use for m in self.mentions[name] if self.heads.get(m.formula) == name]
            return any(use.arguments is not None and begins_definition(use) for use in heads)
        if any(are_names(use.arguments or "") for use in calls):
            return not any(use.is_bold or use.is_transposed for use in uses) or name in _FUNCTIONS
        return len(calls) == len(uses) and (name in _FUNCTIONS or any(u.is_primed for u in calls))


def _is_a_subscript_of_a_bracket(use: Use) -> bool:
    is_inside = re.search(r"[)\]]_(?:\{[a-z, ]{0,3}|[a-z]?)$", use.before)
    return bool(is_inside) and not use.after.lstrip().startswith("=")


def _is_in_a_delta(letter: str, uses: list[Use]) -> bool:
    """Whether this given is the like of t_k = δ_kc, whose left side lacks the letter."""
    deltas = (use for use in uses[1:] if use.stem == "delta" and letter in use.lower)
    return any(deltas) and begins_definition(uses[0]) and letter not in uses[0].lower


def _is_a_parameter(use: Use) -> bool:
    """Whether this is the e of `f(e) = …`, at the start of a given."""
    return bool(
        re.fullmatch(r"\s*(?!\\?(?:ln|log))\\?\w+\(", use.before) and re.match(r"\)\s*=", use.after)
    )


def _is_varied(use: Use) -> bool:
    return bool(re.search(r"(?:[∂∇]|partial|nabla)\S*\s*$", use.before))


def _is_a_builtin_call(use: Use) -> bool:
    """delta(j, k), Mathematica's D[f, z], and gamma(x) when it is spelled out."""
    if use.stem == "gamma":
        return use.word == "gamma" and use.arguments is not None
    return bool(re.match(r"[(\[].*,", use.after)) or "," in use.lower


def _is_an_increment(use: Use) -> bool:
    """Δx and dx are single names, which the parser would read as products."""
    space = r"\s*" * (use.stem == "Delta")
    is_first = use.stem == "Delta" or (len(use.word) == 2 and use.word[0] == "d")
    return (
        is_first
        and not use.lower
        and bool(re.match(rf"{space}(?:[^\W\d_]|\\(?!le|ge|cdot))", use.after))
    )


def _is_family(use: Use) -> bool:
    return use.stem == "Sigma" and bool(use.lower) and (use.is_bold or use.is_inverted)

"""Say whether a text has matrices, and which names are rows, entries or parameters of others."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..spelling import symbol_name
from .letters import Letters, Mention
from .places import (
    AS_A_NUMBER,
    BEFORE_OPERAND,
    begins_definition,
    is_an_array,
    is_bounded,
    is_subject,
    rest_after,
)
from .uses import OF_ARRAYS, TRANSPOSE, plain, uses_in

if TYPE_CHECKING:
    from ..declarations.table import SymbolTable

_WEIGHTED = {"x", "w", "h", "a", "z", "W", "X", "H", "A", "theta", "beta", "Theta"}
_MATRIX_SIGNS = re.compile(
    r"[⊙∘⟨‖∥@]|\|\||\\(?:\||odot|circ|langle|lVert|Vert)|\)['′]|[\[{,] ?: ?[,\]}]"
)


class Roles(Letters):
    """In a text that `has_matrices`, a letter with no subscript may be a vector or a matrix."""

    def __init__(self, table: "SymbolTable", formulas: Sequence[str]) -> None:
        super().__init__(table, formulas)
        self.has_matrices = self._has_matrices()
        self.images = {name for name in self.functions if self._gives_a_vector(name)}
        self.parameters = {formula: self._parameters(formula) for formula in range(len(formulas))}

    def _has_matrices(self) -> bool:
        text = "\n".join(self.texts)
        uses = [mention.use for found in self.mentions.values() for mention in found]
        is_power = "T" in {*self.sizes, *self.table.stated} or self._has_plain_t(text)
        capitals = [use for use in uses if use.stem[0].isupper()]
        has_identity = any(
            u.stem == "I" and not re.match(r"[(\[{].*=", u.after) for u in self.every
        )
        if not is_power:
            self.mentions.pop("T", None)
        return bool(
            any(not (is_power and found in ("^T", "^{T}")) for found in TRANSPOSE.findall(text))
            or _MATRIX_SIGNS.search(text)
            or any(use.is_bold or use.has_arrow for use in uses)
            or any(use.is_word and use.stem in OF_ARRAYS for use in self.every)
            or any(u.is_inverted or (u.is_primed and u.arguments is None) for u in capitals)
            or (has_identity and "I" not in self.mentions and capitals)
            or self.table.arrays
            or self._has_a_layer()
            or any(stated.is_whole for stated in self.table.stated.values())
        )

    def _has_a_layer(self) -> bool:
        """Whether W or X multiplies another letter from the left, as in Wx, XW and Xθ."""
        for name, found in self.mentions.items():
            if found[0].use.stem in ("W", "X", "Phi") and name not in self.table.stated:
                for use in (m.use for m in found if not m.subscripts and not self.table.random):
                    factor = next(uses_in(use.after, self.words), None)
                    if factor and not factor.before.strip() and factor.stem in _WEIGHTED:
                        return True
        return False

    def _has_plain_t(self, text: str) -> bool:
        return any(use.stem == "T" for use in uses_in(TRANSPOSE.sub(" ", text), self.words))

    def variables(self) -> Iterator[str]:
        """The names that stand for a number or an array, in the order of their first use."""
        for name in dict.fromkeys([*self.table.stated, *self.mentions]):
            stated = self.table.stated.get(name)
            if name in self.images or (
                name not in self.functions and not (stated and stated.kind == "function")
            ):
                yield name
            elif bare := [m.use for m in self.mentions.get(name, ()) if m.use.arguments is None]:
                # Beside the sigmoid, a bare σ may be a standard deviation, but not in dσ/da.
                is_varied = all(re.search(r"(?:∂|partial)\s*$", use.before) for use in bare)
                yield from [name] * (name in self.heads.values() or name != "sigma" or is_varied)

    def shows_an_array(self, mention: Mention) -> bool:
        use = mention.use
        if use.is_bold or use.has_arrow or (use.is_primed and use.arguments is None):
            return True
        is_whole = re.search(
            r"(?:(?:softmax|logsumexp|diag|tr|det|norm)\}?[(\[]|‖|\|\|)$", use.before
        )
        is_closed = use.after.startswith((")", "]", "‖", "||")) and not mention.subscripts
        return (use.is_transposed and "T" not in self.mentions) or bool(is_whole and is_closed)

    def names_in(self, text: str) -> frozenset[str]:
        """The names that a part of the working may hold."""
        stems = {
            use.stem for use in uses_in(re.sub(r"(nabla|grad|∇)_", r"\1 ", plain(text)), self.words)
        }
        return frozenset(
            name for name, found in self.mentions.items() if found[0].use.stem in stems
        )

    def rows(self) -> dict[str, str]:
        """Beside a bare X, x_i is a row of X, and x_{ij} is an entry."""
        return {
            name: name.capitalize()
            for name, found in self.mentions.items()
            if name.islower() and all(m.subscripts or self.is_parameter(name, m) for m in found)
            if self.has_matrices and name.capitalize() in self.bare | {*self.table.stated}
        }

    def open_rows(self) -> list[str]:
        """The x_i that could be columns of X: nothing says otherwise, nor that X has n rows."""
        return [
            row
            for row, matrix in self.rows().items()
            if row not in self.table.columns
            if all(len(mention.subscripts) < 2 for mention in self.mentions[row])
            if not {*map(str, getattr(self.table.stated.get(matrix), "axes", ())[:1])} & {*"nNm"}
        ]

    def may_be_matrices(self) -> bool:
        """Whether two capitals are multiplied, with nothing else to say if they are numbers."""
        capitals = {
            name
            for name, found in self.mentions.items()
            if re.fullmatch("[A-DF-HP-SU-Z]", name)
            and name not in {*self.table.stated, *self.functions}
            if not any(
                m.subscripts or AS_A_NUMBER.search(m.use.before) or is_bounded(m.use) for m in found
            )
        }
        text = "\n".join(self.texts)
        pairs = re.findall(r"(?=([A-Z])(?:\^\d|[\s*·()]*)([A-Z]))", text)
        is_product = any(one != other and {one, other} <= capitals for one, other in pairs)
        is_product |= any(
            one in capitals for one in re.findall(r"([A-Z]) ?[xvwh](?![\^a-z])", text)
        )
        return (
            is_product
            and not self.has_matrices
            and not re.search(r"\bE\b|[Vv]ar|[Cc]ov|~|\\sim", text)
        )

    def is_only_a_value(self, function: str) -> bool:
        """After σ(a) is defined, `σ(1 - σ)` is a product, if σ is called nowhere else."""
        uses = [m.use for m in self.mentions.get(function, ()) if not begins_definition(m.use)]
        calls = [list(uses_in(use.arguments)) for use in uses if use.arguments is not None]
        products = [[u.stem for u in call if u.arguments is None] == [function] for call in calls]
        return function in self.heads.values() and bool(products) and all(products)

    def acts_on_entries(self, function: str) -> bool:
        """An undefined g is an activation in `a = g(z)` or `g'(z)`, and else gives one number."""
        uses = [mention.use for mention in self.mentions.get(function, ())]
        is_layer = any(
            re.match(r"\s*(?:\\\w+\{)?[ahAH](?![a-z])[^=]*=\s*$", u.before) for u in uses
        )
        is_open = self.has_matrices and function not in self.heads.values()
        return is_open and (
            function in {"sigma", *self.table.sigmoids}
            or is_layer
            or any(u.is_primed or re.search(r"(?:⊙|odot)\s*$", u.before) for u in uses)
        )

    def _gives_a_vector(self, function: str) -> bool:
        """An undefined φ is a vector of smooth functions in `wᵀφ(x)`."""
        found = self.mentions[function]
        if function in {*self.table.stated, *self.heads.values()}:
            return function in self.table.images
        is_called = all(m.use.arguments is not None and not m.subscripts for m in found)
        uses = (m.use for m in found if not re.search(r"(?:∇|nabla|grad)\S*\s*$", m.use.before))
        is_vector = any(use.is_bold or is_an_array(use) for use in uses)
        return is_called and is_vector and not self.acts_on_entries(function)

    def is_an_operand(self, name: str) -> bool:
        return any(BEFORE_OPERAND.search(m.use.before) for m in self.mentions.get(name, ()))

    def subjects(self) -> dict[str, list[Mention]]:
        """The names that a given defines or bounds, with those uses."""
        last = len(self.texts) - 1
        found = {
            name: [m for m in mentions if m.formula < last and is_subject(m.use)]
            for name, mentions in self.mentions.items()
        }
        return {name: mentions for name, mentions in found.items() if mentions}

    def is_also_a_scalar(self, name: str) -> bool:
        """N beside N_k is a number of its own, but w beside w_j is the vector."""
        bare = [m for m in self.mentions.get(name, ()) if not m.subscripts]
        if len(bare) in (0, len(self.mentions.get(name, ()))):
            return False
        if name in self.table.stated or any(map(self.shows_an_array, bare)):
            return False
        # In a = tanh(z) nothing has a subscript, so it may hold for each entry.
        subjects = [m for m in bare if is_subject(m.use)]
        is_defined = not self.has_matrices and not all(map(self._is_entrywise, subjects))
        is_a_value = any(self.heads.get(m.formula) == name and m not in subjects for m in bare)
        return is_defined or name in ("N", "n") or (is_a_value and not self.has_matrices)

    def _is_entrywise(self, subject: Mention) -> bool:
        """Whether this given has no subscripts, and holds another name that has them elsewhere."""
        here = {
            name: found
            for name, found in self.mentions.items()
            if any(m.formula == subject.formula and m is not subject for m in found)
        }
        indexed = [m for found in here.values() for m in found if m.subscripts]
        return bool(indexed) and all(m.formula != subject.formula for m in indexed)

    def is_also_a_vector(self, name: str, rank: int) -> bool:
        """Beside the vectors μ_k, a bare μ is one more vector."""
        found = [m for m in self.mentions.get(name, ()) if not self.is_parameter(name, m)]
        stated = self.table.stated.get(name)
        is_family = not stated or [isinstance(axis, str) for axis in stated.axes] == [True, False]
        is_open = rank == 2 and name[0].islower() and is_family
        return is_open and {0, 1} <= {len(mention.subscripts) for mention in found}

    def parameter_names(self) -> set[str]:
        heads = [m.use for name in self.functions for m in self.mentions[name]]
        heads = [
            use
            for use in heads
            if begins_definition(use)
            or (use.before.strip()[-1:] + rest_after(use)[:1]).strip(",") == ""
        ]
        return {inner.stem for use in heads for inner in uses_in(use.arguments or "")}

    def is_only_a_parameter(self, name: str) -> bool:
        """Whether a name is used only in the given that declares or defines its function."""
        first, *others = {mention.formula for mention in self.mentions[name]}
        return not others and first < len(self.texts) - 1 and name in self.parameter_names()

    def is_parameter(self, name: str, mention: Mention) -> bool:
        return name in self.parameters[mention.formula]

    def _parameters(self, formula: int) -> list[str]:
        """The names that mean something else inside this definition of a function.

        That is x in `h(x) = σ(θᵀx)` beside `h(x_i)`, and z in `σ(z) = 1/(1 + exp(-z))`.
        """
        if (function := self.heads.get(formula)) not in self.functions:
            return []
        own = {n: [m for m in found if m.formula == formula] for n, found in self.mentions.items()}
        arguments = [use.stem for use in uses_in(own[function][0].use.arguments or "", self.words)]
        others = (m.use for m in self.mentions[function] if m.formula != formula)
        calls = [use.arguments for use in others if use.arguments is not None]
        passed = {symbol_name(part) for call in calls for part in call.split(",")}
        return [
            name
            for name in arguments
            if name not in passed and calls and not any(m.subscripts for m in own.get(name, ()))
        ]

    def parameter_rank(self, name: str, formula: int) -> int:
        found = [mention for mention in self.mentions.get(name, ()) if mention.formula == formula]
        text = self.texts[formula]
        if any(map(self.shows_an_array, found)) or any(
            BEFORE_OPERAND.search(m.use.before) for m in found
        ):
            return 2 if name[0].isupper() else 1
        uses = self.uses[formula][1:]
        has_matrix = any(u.stem == "diag" if u.is_word else u.stem[0].isupper() for u in uses)
        return int(
            self.has_matrices
            and bool(TRANSPOSE.search(text) or _MATRIX_SIGNS.search(text) or has_matrix)
        )

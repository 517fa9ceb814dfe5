"""The ways to state a given. A clause is read by the first of `PHRASES` whose pattern fits it all.

A phrase is read in two passes, so that rows may come in any order. `declare` adds the names whose
kind the clause fixes. Once every other name has been inferred, `state` yields the clause's
relations. Each is called with the symbol table and, as keywords, the pattern's named groups that
matched. Letters are inferred from the groups in `formulas`, or from all if that is None.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from ..._lowering.arrays import Array, MatrixProduct, Ones, Transpose
from ..._lowering.forms import Form
from ..._lowering.trees import equal, names_in, rebuilt, rewritten
from ..errors import Unreadable
from ..inference.uses import TRANSPOSE, plain
from ..spelling import symbol_name
from ..written import delta
from . import properties, variables
from .rows import ELLIPSIS, RELATION
from .table import SymbolTable
from .text import Substring

_SIGNS = {"≤": "<=", r"\le": "<=", r"\leq": "<=", r"\lt": "<", "<=": "<=", "<": "<"}
_SIGNS |= {"≥": ">=", r"\ge": ">=", r"\geq": ">=", r"\gt": ">", ">=": ">=", ">": ">"}
_SIGNS |= dict.fromkeys(["!=", "≠", r"\ne", r"\neq"], "!=")
_IN = r"(?:∈|\\in(?![a-zA-Z])|\sin\s)"
_ENTRY = r"(?!0\d)(?:[^,()\[\]]|\([^,()]*\))+?"
_ENTRYWISE = r"(?:row|element|entry|component)[-\s]?wise"


def _nothing(table: SymbolTable, **groups: Substring) -> Iterable[sp.Rel]:
    return ()


class Phrase(NamedTuple):
    """`pattern` is a verbose regular expression."""

    pattern: str
    declare: Callable[..., object] = _nothing
    state: Callable[..., Iterable[sp.Rel]] = _nothing
    formulas: Sequence[str] | None = None


def _names(table: SymbolTable, names: Substring) -> None:
    for piece in names.split(",")[0]:
        table.constants.add(name := table.add(piece))
        table.constants -= {name} if table.stated.get(name, ("",))[0] == "function" else set()


def _indices(table: SymbolTable, names: Substring) -> None:
    for name in names.split(",")[0]:
        table.add_index(name, name.text)


def _relations(table: SymbolTable, row: Substring) -> Iterator[sp.Rel]:
    """In `a, b > 0`, each name is bounded. In `a = b = 1`, each side equals the number."""
    sides, signs = row.split(RELATION)
    first = [table.read(part) for part in sides[0].split(",")[0]]
    defined = (
        first[0] if signs == ["="] and isinstance(first[0], sp.Symbol | AppliedUndef) else None
    )
    values = [first, *([table.read(p, defined) for p in side.split(",")[0]] for side in sides[1:])]
    if sum(len(listed) > 1 for listed in values) > 1:
        advice = "Give each its own row, as in a = 1; b = 2."
        raise Unreadable(row, "It is not clear how these lists pair up.", advice)
    ends_in_number = len(values[-1]) == 1 and values[-1][0].is_Number and set(signs) == {"="}
    for n, sign in enumerate(signs):
        for left, right in product(values[n], values[-1 if ends_in_number else n + 1]):
            if sign not in _SIGNS and n == 0:
                left, right = _as_a_head(table, left), _with_biases_repeated(table, right)
            yield sp.Rel(left, right, _SIGNS.get(sign, "=="), evaluate=False)


def _as_a_head(table: SymbolTable, call: sp.Expr) -> sp.Expr:
    """In `H(p) = …`, the array p is a parameter."""
    if not (isinstance(call, AppliedUndef) and call.has(sp.IndexedBase)):
        return call
    return call.func(*(table.whole(a) if isinstance(a, sp.IndexedBase) else a for a in call.args))


def _with_biases_repeated(table: SymbolTable, value: sp.Expr) -> sp.Expr:
    """XW + b adds the vector b to each row, and WX + b adds it to each column."""

    def repeated(node: sp.Basic) -> sp.Basic | None:
        if not (node.is_Add and len(node.args) == 2):
            return None
        layer, bias = node.args
        is_bias = isinstance(bias, Array) and bias.args[0].name[0] == "b"
        if not (is_bias and isinstance(layer, MatrixProduct)):
            return None
        if table.vocabulary().forms.of(layer) is not Form.MATRIX:
            return None
        if len(bias.args) > 2:
            is_a_row = bias.args[1] == 1
            return rebuilt(node, [layer, MatrixProduct(Ones(), bias)]) if is_a_row else None
        by_columns = any(name.startswith("W") for name in names_in(layer.args[0]))
        column, row = (bias, Ones()) if by_columns else (Ones(), bias)
        return rebuilt(node, [layer, MatrixProduct(column, Transpose(row))])

    return rewritten(value, repeated) if value.has(MatrixProduct) else value


def _interval(table: SymbolTable, names: Substring, **ends: Substring) -> Iterator[sp.Rel]:
    for value in map(table.read, names.split(",")[0]):
        for end, bracket in (("low", "opening"), ("high", "closing")):
            if not re.fullmatch(r"[-+−]?\s*(?:∞|\\infty|inf|oo)", ends[end].text):
                sign = "<=" if ends[bracket].text in "[]" else "<"
                pair = (table.read(ends[end]), value)
                yield sp.Rel(*pair[:: 1 if end == "low" else -1], sign, evaluate=False)


def _declare_sums(table: SymbolTable, names: Substring, **_: Substring) -> None:
    table.add(names, [None, None])


def _sums(table: SymbolTable, names: Substring, columns: object = None) -> Iterable[sp.Rel]:
    matrix = table.read(names)
    return properties.sums_to_one(Transpose(matrix) if columns else matrix, by_rows=True)


def _depends(table: SymbolTable, names: Substring, variables: Substring) -> None:
    for piece in properties.subjects(names):
        table.dependent[table.name(piece)[0]] = [
            table.name(variable)[0] for variable in properties.subjects(variables)
        ]


def _functions(table: SymbolTable, names: Substring, sigmoid: object = None) -> None:
    found = set(map(table.add_function, properties.subjects(names)))
    table.sigmoids |= found if sigmoid else set()


def _constant_arrays(table: SymbolTable, size: Substring | None = None) -> None:
    table.arrays.add("I")
    table.ones |= {"1": Ones(table.size(size))} if size else {}


def _rows(table: SymbolTable, names: Substring, row: Substring, columns: object = None) -> None:
    if (name := table.add(row, [None])).capitalize() != table.add(names, [None, None]):
        raise Unreadable(row, "A row must have its matrix's letter.", "Write X has rows x_i.")
    table.columns[name] = bool(columns)


def _declare_between(table: SymbolTable, names: Substring, low: Substring, high: Substring) -> None:
    """`0 ≤ k ≤ n` is the range of an index if k is a subscript anywhere, or else of a count."""
    subscript = rf"[_\[][{{(]?[\w, ]{{0,4}}?(?:{'|'.join(re.findall('[i-l]', names.text))})"
    if re.search(subscript, plain(table.text)) or "," in names.text:
        table.add_range(names, low, high)
    else:
        table.size(high)
        table.add(names, integer=True)


def _between(table: SymbolTable, names: Substring, low: Substring, high: Substring) -> list[sp.Rel]:
    if names.text not in table.stated:
        return []
    least, count, most = map(table.read, (low, names, high))
    return [sp.Le(least, count, evaluate=False), sp.Le(count, most, evaluate=False)]


def _declare_list(table: SymbolTable, names: Substring, entries: Substring) -> None:
    *others, last = entries.split(",")[0]
    if re.search(ELLIPSIS, entries.text):
        size = re.search(r"(?:_\{?|(?<=[^\W_]))(\w)\}?$", plain(last.text))
        table.add(names, [table.size(Substring(size[1], last.start)) if size else None])
    else:
        table.add(names, [sp.Integer(len(others) + 1)])


def _list(table: SymbolTable, names: Substring, entries: Substring) -> Iterator[sp.Rel]:
    """y = (a, b) is y_k = δ_k1 a + δ_k2 b. The list (x_1, …, x_D) only gives a length."""
    entry, parts = table.symbols[table.name(names, is_whole=True)[0]], entries.split(",")[0]
    if re.search(ELLIPSIS, entries.text):
        own = {symbol_name(part.text).split("_")[0] for part in (parts[0], parts[-1])}
        if own != {entry.base.name} or parts[0].text[-1] not in "1₁}":
            advice = "Give its entries, as in x_k = 1/K."
            raise Unreadable(entries, "It is not clear what is left out of this list.", advice)
        return
    values = {n: table.read(part) for n, part in enumerate(parts, start=1)}
    if any(value != entry.base[(*entry.indices[:-1], n)] for n, value in values.items()):
        terms = (
            sp.Mul(delta(entry.indices[-1], sp.Integer(n)), v, evaluate=False)
            for n, v in values.items()
        )
        yield equal(entry, sp.Add(*terms, evaluate=False))


def _declare_and_relate(table: SymbolTable, row: Substring, words: Substring) -> None:
    properties.declare(table, row.split(RELATION)[0][0], words)


def _relate_and_state(table: SymbolTable, row: Substring, words: Substring) -> list[sp.Rel]:
    return [*_relations(table, row), *properties.state(table, row.split(RELATION)[0][0], words)]


RANGE = Phrase(
    rf"""(?:(?:for\s+(?:all|each|every|any)|\\forall|∀)\s*)?
    (?P<names>[^=∈]+?) \s* (?:=|{_IN}) \s* \\?\{{? \s* (?P<low>\d{{1,4}})
    (?:(?<=\b0),\s*1(?:,\s*2)?|(?<=\b1),\s*2(?:,\s*3)?)?
    [\s,]* (?:{ELLIPSIS}|to|(?<=\d):) [\s,]* (?P<high>[^{{}}\\=\]]+?) \s* (?:\\?\}})?""",
    SymbolTable.add_range,
    formulas=(),
)
PHRASES = (
    Phrase(variables.DISTRIBUTION, variables.declare, variables.state, ("parameter",)),
    Phrase(variables.IN_WORDS, variables.declare, variables.state, ("parameter",)),
    Phrase(variables.INDEPENDENCE, state=variables.independent, formulas=()),
    Phrase(variables.PERPENDICULAR, state=variables.independent, formulas=()),
    Phrase(variables.OTHER_DISTRIBUTION, variables.refuse),
    Phrase(variables.SET, variables.declare_set, variables.state_set, ("names",)),
    RANGE,
    Phrase(
        r"(?P<names>[ijkl])\s*=\s*(?P<low>1),\s*(?:2,\s*(?:3,\s*(?=4)|(?=3))|(?=2))(?P<high>\d)",
        SymbolTable.add_range,
        formulas=(),
    ),
    Phrase(
        rf"""(?P<names>(?:\\\w+\{{\\?\w+\}}|\\?[^\W_]+)(?:_\w|_\{{\w\}})?) \s*=\s* (?:\\left)?[(\[]
        (?P<entries>{_ENTRY}(?:,{_ENTRY})+?) (?:\\right)?[)\]] (?:{TRANSPOSE.pattern}|[ᵀ'′])?""",
        _declare_list,
        _list,
    ),
    Phrase(
        r"(?P<low>[01])\s*(?:<=|≤|\\leq?)\s*(?P<names>[ijk](?:\s*,\s*[ijkl])*)\s*(?:<=|≤|\\leq?)\s*(?P<high>\w)",
        _declare_between,
        _between,
        formulas=(),
    ),
    Phrase(
        rf"""(?P<names>[^=]+?)\s+(?:is|are|be|denotes)\s+(?:(?:the|an?|any)\s+)?
        (?: (?P<sigmoid>logistic(?:\s+sigmoid)?|sigmoid)(?:\s+function)?
          | (?:smooth|(?:twice\s+)?differentiable)(?:\s+functions?)? | functions?)
        (?(sigmoid)(?:[\s,]+\(?(?:applied\s+)?(?!row){_ENTRYWISE}\)?)?)""",
        _functions,
        formulas=(),
    ),
    Phrase(
        r"""(?:(?:I|\\mathbf\{I\}|𝐈)\s+is\s+(?:the|an)\s+identity(?:\s+matrix)?
        | (?:1|\\math(?:bf|bb)\{1\}|[𝟏𝟙])\s+is\s+(?:the|a)\s+(?:column\s+)?
          (?:vector\s+of\s+(?:all\s+|(?P<size>\w)\s+)?ones|(?:all-)?ones\s+vector))""",
        _constant_arrays,
        formulas=(),
    ),
    Phrase(
        rf"(?P<names>\S+)\s+(?:has|with)\s+(?:rows|(?P<columns>columns))\s+(?P<row>(?:\\\w+\s)?\S+?)"
        rf"(?:{TRANSPOSE.pattern}|ᵀ)?",
        _rows,
        formulas=("row",),
    ),
    Phrase(
        rf"(?P<row>[^=]+=.+?)\s*(?P<words>{_IN}\s*(?:ℝ|R|\\mathbb\{{R\}}).*)",
        _declare_and_relate,
        _relate_and_state,
        ("row",),
    ),
    Phrase(
        r"(?:for\s+(?:all|each|every|any)\s|\\forall|∀)\s*(?P<names>[i-n](?:\s*,\s*[a-z])*|[a-z])",
        _indices,
        formulas=(),
    ),
    Phrase(
        rf"""(?P<names>[^=]+?) \s*{_IN}\s* (?:\\left)?(?P<opening>[(\[]) (?P<low>[^,]+) ,
        (?P<high>[^,]+?) (?:\\right)?(?P<closing>[)\]])""",
        state=_interval,
        formulas=("names", "low", "high"),
    ),
    Phrase(
        r"""(?:(?:the|each|every|all)\s+)?(?:rows?|(?P<columns>columns?))\s+of\s+(?P<names>.+?)
        \s+(?:sums?|adds?\s+up)\s+to\s+(?:1|one)""",
        _declare_sums,
        _sums,
        ("names",),
    ),
    Phrase(
        r"""(?:(?:the|each|every|all)\s+)?(?P<rows>rows?)\s+of\s+(?P<names>.+?)
        \s+(?:is|are)\s+(?P<words>.+)""",
        properties.declare,
        properties.state,
        ("names",),
    ),
    Phrase(
        r"(?P<names>[^=]+?)\s+(?:is\s+a\s+function\s+of|are\s+functions\s+of|depends?\s+on)\s+(?P<variables>.+)",
        _depends,
    ),
    Phrase(
        rf"""(?=.*softmax)(?P<row>.*(?:{RELATION.pattern}).*?)[\s,]+\(?(?:applied\s+)?
        (?:{_ENTRYWISE}|(?:by|along|over)\s+rows|(?:to\s+)?each\s+row)\)?""",
        state=_relations,
    ),
    Phrase(
        rf"(?P<row>.*(?:{RELATION.pattern}).*?)[\s,]+\(?(?:applied\s+)?(?!row){_ENTRYWISE}\)?",
        state=_relations,
    ),
    Phrase(
        rf"""(?!.*(?:{RELATION.pattern}))(?:each\s+)?(?P<names>.+?)
        (?:\s+(?:is|are|be|has|have)\s|\s*:|(?={_IN}|[≻⪰≽]|\\succ)|\s(?={properties.FIRST_WORD}))\s*(?P<words>.+)""",
        properties.declare,
        properties.state,
        ("names",),
    ),
    Phrase(rf"(?P<row>.*(?:{RELATION.pattern}).*)", state=_relations),
    Phrase(r"(?P<names>.*)", _names),
)


class Clause(NamedTuple):
    """One thing that the givens say, and the phrase that it is in."""

    phrase: Phrase
    groups: dict[str, Substring]

    @classmethod
    def of(cls, row: Substring) -> "Clause":
        fits = ((phrase, re.fullmatch(phrase.pattern, row.text, re.X | re.S)) for phrase in PHRASES)
        return next(cls(phrase, row.groups(match)) for phrase, match in fits if match)

    @property
    def turn(self) -> int:
        """The ranges of indices are declared first, then those of labels, then the rest."""
        is_range = self.phrase.declare in (SymbolTable.add_range, _declare_between)
        return bool(re.search(r"[_\[^]", self.groups["names"].text)) if is_range else 2

    @property
    def formula(self) -> str:
        """The text that letters are inferred from. An interval bounds its names."""
        names = self.groups if self.phrase.formulas is None else self.phrase.formulas
        sign = " > " if self.phrase.state is _interval else " , "
        return sign.join(self.groups[name].text for name in names if name in self.groups)

    def facts(self, table: SymbolTable) -> list[sp.Rel]:
        return list(self.phrase.state(table, **self.groups))

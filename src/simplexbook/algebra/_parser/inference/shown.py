"""Say how each undeclared letter was read, as a declaration that could be typed as a given."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import sympy as sp

from .reading import Reading

Kind = Literal["scalar", "index", "size", "vector", "matrix", "family", "function", "label"]


class Inferred(NamedTuple):
    """`name` was read as a `kind`, which `declaration` says. A reader could choose one of `others`.

    Adding any of these declarations to the givens settles the name.
    """

    name: str
    kind: Kind
    declaration: str
    others: tuple[str, ...] = ()


def shown(reading: Reading) -> tuple[Inferred, ...]:
    return (*_variables(reading), *_functions(reading), *_rows(reading), *_indices(reading))


def _rows(reading: Reading) -> Iterator[Inferred]:
    for row in (row for row in reading.open_rows if reading.ranks[row] == 2):
        matrix, member = row.capitalize(), f"{row}_{reading.table.symbols[row].indices[0]}"
        said = [f"{matrix} has {parts} {member}" for parts in ("rows", "columns")]
        yield Inferred(member, "family", said.pop(reading.choices.columns), tuple(said))


def _typed(name: object) -> str:
    bold = re.sub(r"^([a-zA-Z]+)bold", r"\\mathbf{\1}", str(name))
    return re.sub(r"(?<=[_^])([^_^]{2,})", r"{\1}", bold)


def _size(size: sp.Expr) -> str:
    return f"({size})" if size.is_Add else _typed(size)


def _variables(reading: Reading) -> Iterator[Inferred]:
    roles, table = reading.roles, reading.table
    subjects = roles.subjects()
    for name in reading.ranks:
        if (
            name in reading.dependent
            or name in table.stated
            or name not in table.symbols
            or name in roles.functions
        ):
            continue
        mentions = [m for m in roles.mentions[name] if not roles.is_parameter(name, m)]
        if not mentions or roles.is_only_a_parameter(name):
            continue
        if name in subjects and reading.ranks[name] == len(subjects[name][0].subscripts):
            continue
        indices = getattr(table.symbols[name], "indices", ())
        count = min(len(mention.subscripts) for mention in mentions)
        count += roles.is_also_a_vector(name, len(indices)) or roles.is_also_a_scalar(name)
        subject = _typed(name) + f"_{{{','.join(map(str, indices[:count]))}}}" * bool(count)
        subject = re.sub(r"_\{(\w)\}", r"_\1", subject)
        subject = re.sub(r"_0(.*)_(\w)$", r"_{\g<2>0}\1", subject)
        sizes = [_size(index.upper) for index in indices[count:]]
        if name in table.label_ranges:
            continue
        if name in roles.labels:
            end = reading.final(reading.sizes.label_range(name)[1])
            yield Inferred(name, "label", f"{subject} = 1..{end}")
            continue
        said = [f"{subject} is a {kind}" for kind in ("scalar", "vector", "matrix")]
        least = max(len(mention.subscripts) for mention in mentions) - count
        others = tuple(words for n, words in enumerate(said) if least <= n != len(sizes))
        shape = [said[0], f"{subject} ∈ R^{''.join(sizes)}", f"{subject} is {'×'.join(sizes)}"]
        kinds: tuple[Kind, ...] = ("scalar", "vector", "matrix", "family")
        kind = "family" if count and sizes else kinds[min(len(indices), 3)]
        yield Inferred(
            name, kind, shape[len(sizes)], () if name in roles.heads.values() else others
        )


def _functions(reading: Reading) -> Iterator[Inferred]:
    roles, table = reading.roles, reading.table
    for name in sorted(roles.functions - {*table.stated, *roles.heads.values()}):
        if name == "sigma":
            yield Inferred(name, "function", "sigma(u) = 1/(1 + exp(-u))", ("sigma(u)",))
        else:
            space = (
                f" ∈ R^{_size(table.symbols[name].indices[0].upper)}"
                if name in roles.images
                else ""
            )
            yield Inferred(name, "function", f"{_typed(name)}(u){space}")
    for name, by in reading.dependent.items():
        if name not in table.dependent:
            declaration = f"{_typed(name)} depends on {', '.join(map(_typed, by))}"
            yield Inferred(name, "function", declaration, (f"{_typed(name)} is constant",))


def _indices(reading: Reading) -> Iterator[Inferred]:
    table = reading.table
    for letter in reading.roles.limits:
        if (
            not table.indices.get(letter)
            and str(table.symbols[letter].upper) not in reading.lengths
        ):
            yield Inferred(
                letter,
                "index",
                f"{letter} = {table.symbols[letter].lower}..{table.symbols[letter].upper}",
            )
    indices = [index for index in table.symbols.values() if isinstance(index, sp.Idx)]
    for letter in reading.lengths:
        index = next((index for index in indices if str(index.upper) == letter), None)
        if index is not None:
            yield Inferred(letter, "size", f"{index} = 1..{letter}", (f"{letter} is a scalar",))

"""Which names a cell reads from the cells above, and which it binds."""

import ast
import symtable
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from . import settings

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass
class Names:
    """What a source does with the notebook's names.

    `reads` may be read before the source binds them, and include built-ins and `settings`.
    `changes` look changed in place, as in `a[0] = 1` or the statement `a.fit()`. `modules` are
    imported, and `paths` are dotted names such as `np.random.seed`. `imports` has a statement for
    each name that an import binds.
    """

    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)
    paths: set[str] = field(default_factory=set)
    imports: dict[str, str] = field(default_factory=dict)


def names_in(source: str, looks_up: Callable[[str], Iterable[str]] = lambda _: ()) -> Names:
    """The names of a cell, or `SyntaxError`.

    A function's body counts once the function is mentioned. `looks_up(name)` gives the globals
    that the functions in a value from above use. A loop is taken to run at least once.

    >>> found = names_in("a = b + 1\\ndef f(): return a + c\\ndef g(): return d\\nf()")
    >>> sorted(found.reads - settings.ALWAYS), sorted(found.binds)
    (['b', 'c'], ['a', 'f', 'g'])
    """
    walk = _Walk(looks_up)
    walk.visit(ast.parse(source))
    walk.found.reads |= settings.ALWAYS
    return walk.found


def names_inside(node: Definition | ast.Lambda) -> Names:
    """What a function or a class may use when it is called."""
    found, text = Names(), ast.unparse(node)
    parts = list(ast.walk(node))
    outer = {name for part in parts if isinstance(part, ast.Nonlocal) for name in part.names}
    wrapped = f"def _({', '.join(outer)}):\n " + text.replace("\n", "\n ") if outer else text
    tables = symtable.symtable(wrapped, "<cell>", "exec").get_children()
    for table in tables:
        tables += table.get_children()
        used = [symbol for symbol in table.get_symbols() if symbol.is_global()]
        found.reads |= {symbol.get_name() for symbol in used if symbol.is_referenced()}
        found.binds |= {symbol.get_name() for symbol in used if symbol.is_assigned()}
    # `global n; n += 1` counts as no reference.
    found.reads |= found.binds
    for part in parts:
        found.modules.update(_modules(part))
        if (path := _path(part)) and path.partition(".")[0] in found.reads:
            found.paths.add(path)
    found.reads |= settings.used_by(found.paths | found.modules)
    return found


class _Walk(ast.NodeVisitor):
    """Visits a cell's code in the order in which it runs."""

    def __init__(self, looks_up: Callable[[str], Iterable[str]]) -> None:
        self.found, self.looks_up = Names(), looks_up
        self.bound: set[str] = set()
        self.defined: dict[str, Names] = {}
        self.following: set[str] = set()

    def read(self, name: str) -> None:
        if name in self.following:
            return
        self.following.add(name)
        if name in self.defined:
            self.use(self.defined[name])
        if name not in self.bound and name not in self.found.reads:
            self.found.reads.add(name)
            self.use(Names(reads=set(self.looks_up(name))))
        self.following.remove(name)

    def use(self, inner: Names) -> None:
        for name in inner.reads:
            self.read(name)
        self.found.binds |= inner.binds
        self.found.modules |= inner.modules
        self.found.paths |= inner.paths

    def bind(self, name: str) -> None:
        self.bound.add(name)
        self.found.binds.add(name)
        self.found.imports.pop(name, None)

    def each(self, *nodes: ast.AST | None) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def either(self, *branches: Iterable[ast.AST | None]) -> None:
        before, after = self.bound, []
        for branch in branches:
            self.bound = set(before)
            self.each(*branch)
            after.append(self.bound)
        self.bound = set.intersection(*after)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Store):
            self.read(node.id)
        if not isinstance(node.ctx, ast.Load):
            self.bind(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        if path := _path(node):
            self.use(Names(reads=settings.used_by([path]), paths={path}))
        if not isinstance(node.ctx, ast.Load):
            self.found.changes.update(_root(node))
        self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        self.visit_Attribute(node)

    def visit_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
            self.found.changes.update(_root(node.value.func))
        self.visit(node.value)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.each(node.value, *node.targets)

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> None:
        self.each(node.value, node.value and node.target)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        self.visit_AnnAssign(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.use(Names(reads=set(_root(node.target))))
        self.each(node.value, node.target)

    def visit_For(self, node: ast.For) -> None:
        self.each(node.iter, node.target, *node.body)
        self.either(node.orelse, [])

    def visit_If(self, node: ast.If) -> None:
        self.visit(node.test)
        self.either(node.body, node.orelse)

    def visit_Try(self, node: ast.Try) -> None:
        self.either([*node.body, *node.orelse], *([handler] for handler in node.handlers))
        self.each(*node.finalbody)

    def visit_Match(self, node: ast.Match) -> None:
        self.visit(node.subject)
        self.either([], *([case] for case in node.cases))

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        modules = _modules(node)
        self.use(Names(reads=settings.used_by(modules), modules=set(modules)))
        start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            earlier = self.found.imports.get(name, "")
            self.bind(name)
            self.found.imports[name] = f"{earlier}{start}import {ast.unparse(alias)}\n"

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        self.visit_Import(node)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self.visit(node.args)
        self.use(names_inside(node))

    def generic_visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            self.comprehension(node)
        elif isinstance(node, Definition):
            self.define(node)
        else:
            # An `except … as name`, or a pattern of `match`.
            for name in (getattr(node, "name", None), getattr(node, "rest", None)):
                if isinstance(name, str):
                    self.bind(name)
            super().generic_visit(node)

    def comprehension(self, node: ast.expr) -> None:
        loops = node.generators  # type: ignore[attr-defined]
        own = {n.id for loop in loops for n in ast.walk(loop.target) if isinstance(n, ast.Name)}
        self.visit(loops[0].iter)
        hidden = own - self.bound
        self.bound |= own
        self.each(*(part for loop in loops for part in (loop.iter, *loop.ifs)))
        self.each(*(part for part in ast.iter_child_nodes(node) if part not in loops))
        self.bound -= hidden
        # A function that the comprehension calls sees the globals, not the loop's variables.
        for part in ast.walk(node):
            if isinstance(part, ast.Name) and part.id not in own and hidden:
                inner = self.defined.get(part.id) or Names(reads=set(self.looks_up(part.id)))
                self.use(Names(reads=inner.reads & hidden))

    def define(self, node: Definition) -> None:
        self.each(*node.decorator_list)
        inner = names_inside(node)
        if isinstance(node, ast.ClassDef):
            self.each(*node.bases, *node.keywords)
        else:
            self.each(node.args, node.returns)
        self.bind(node.name)
        self.defined[node.name] = inner
        if isinstance(node, ast.ClassDef) or node.decorator_list:
            self.use(inner)


def _modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _path(node: ast.AST) -> str:
    if not isinstance(node, ast.Attribute):
        return ""
    start = node.value.id if isinstance(node.value, ast.Name) else _path(node.value)
    return start and f"{start}.{node.attr}"


def _root(node: ast.AST) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []

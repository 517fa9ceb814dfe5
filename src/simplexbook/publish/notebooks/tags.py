"""The tags that an author need not write, since a cell's source or output says what it is."""

import ast
import copy
import re
from collections.abc import Iterator
from itertools import chain

from nbformat import NotebookNode

from .files import EXERCISE_MIME, has_tag, set_folds

SOLUTION_FOLD = re.compile(r"<details>(?=\s*<summary>\s*(?:<\w+>|\*+)?Solution)")

_KINDS = ("Algebra", "Choice", "Code", "Number", "Solve", "WrongLine")
_MODULE = "simplexbook.exercises"
_ONE_SOLUTION = re.compile(rf"\s*{SOLUTION_FOLD.pattern}(?:(?!</details>).)*</details>\s*", re.S)
_ROLES = {"exercise", "answer", "solution", "remove-cell"}


def with_tags(notebook: NotebookNode) -> NotebookNode:
    """A copy that has the inferred tags too. It shares its outputs with `notebook`."""
    tagged = copy.copy(notebook)
    tagged.cells = [copy.copy(cell) for cell in notebook.cells]
    trees = list(map(_tree, notebook.cells))
    names = _imported(trees)
    is_ours = any(full.startswith("simplexbook") for full in names.values())
    calls = [list(_declarations(tree, names)) for tree in trees]
    posing = {ast.unparse(k.value) for c in chain(*calls) for k in c.keywords if k.arg == "pose"}
    follows_solution = False
    for cell, tree, declarations in zip(tagged.cells, trees, calls, strict=True):
        tags, inferred = cell.metadata.get("tags", []), None
        poses = any(isinstance(s, ast.FunctionDef) and s.name in posing for s in tree.body)
        if _ROLES.intersection(tags):
            pass
        elif cell.cell_type != "code":
            inferred = "solution" if _ONE_SOLUTION.fullmatch(cell.source) else None
        elif declarations or poses or _shows_an_exercise(cell):
            inferred = "exercise"
        elif follows_solution or _starts_a_solution(tree, names):
            inferred = "solution"
        elif is_ours and not tags and (_only_imports(tree) or _only_derives(tree)):
            inferred = "hide-input"
        follows_solution = is_ours and inferred == "solution"
        if inferred:
            cell.metadata = NotebookNode(cell.metadata, tags=[*tags, inferred])
    return tagged


def folded(notebook: NotebookNode) -> NotebookNode:
    """`notebook`, with its cells collapsed for JupyterLab as if it had the inferred tags."""
    for cell, tagged in zip(notebook.cells, with_tags(notebook).cells, strict=True):
        if cell.cell_type == "code":
            set_folds(tagged)
            cell.metadata.update({k: v for k, v in tagged.metadata.items() if k != "tags"})
    return notebook


def declared_numbers(notebook: NotebookNode) -> Iterator[tuple[int, str]]:
    """Each cell's number, with that of each exercise which it declares as it runs."""
    trees = list(map(_tree, notebook.cells))
    names = _imported(trees)
    for place, tree in enumerate(trees, 1):
        if has_tag(notebook.cells[place - 1], *_ROLES - {"exercise"}):
            continue
        for statement in (s for s in tree.body if isinstance(s, ast.Expr | ast.Assign | ast.With)):
            for call in _declarations(statement, names):
                if call.args and isinstance(call.args[0], ast.Constant):
                    yield place, str(call.args[0].value)


def _tree(cell: NotebookNode) -> ast.Module:
    """A cell's code. If it is not Python, each line that is stands for it, unfinished calls too."""
    source = cell.source if cell.cell_type == "code" else ""
    if tree := _parsed(source):
        return tree
    from IPython.core.inputtransformer2 import TransformerManager

    python = TransformerManager().transform_cell(re.sub(r"\A\s*%%.*", "", source))
    lines = re.findall(r"^(?:from|import) .*|[\w.]+(?=\()", source, re.MULTILINE)
    parts = (_parsed(line if " " in line else f"{line}()") for line in lines)
    return _parsed(python) or ast.Module([s for part in parts if part for s in part.body], [])


def _parsed(source: str) -> ast.Module | None:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        return None


def _imported(trees: list[ast.Module]) -> dict[str, str]:
    """The full name of each name that a notebook imports. Ours win over another of that name."""
    pairs = []
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Import):
            pairs += [(alias.asname or alias.name, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                all_of = (*_KINDS, "solution") if alias.name == "*" else [alias.name]
                pairs += [(alias.asname or name, f"{node.module}.{name}") for name in all_of]
    return dict(sorted(pairs, key=lambda pair: pair[1].startswith("simplexbook")))


def _full_name(call: ast.Call, names: dict[str, str]) -> str:
    first, dot, rest = ast.unparse(call.func).partition(".")
    return names.get(first, first) + dot + rest


def _declarations(tree: ast.AST, names: dict[str, str]) -> Iterator[ast.Call]:
    kinds = {f"{_MODULE}.{kind}" for kind in _KINDS}
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return (call for call in calls if _full_name(call, names) in kinds)


def _shows_an_exercise(cell: NotebookNode) -> bool:
    return any(EXERCISE_MIME in output.get("data", {}) for output in cell.outputs)


def _starts_a_solution(tree: ast.Module, names: dict[str, str]) -> bool:
    match tree.body:
        case [ast.Expr(value=ast.Call() as call), *_]:
            return _full_name(call, names) == f"{_MODULE}.solution"
    return False


def _only_imports(tree: ast.Module) -> bool:
    return bool(tree.body) and all(isinstance(s, ast.Import | ast.ImportFrom) for s in tree.body)


def _only_derives(tree: ast.Module | ast.With) -> bool:
    """Whether it builds or boxes derivations, and otherwise only names text or shows a name."""
    found = False
    for statement in tree.body:
        value = getattr(statement, "value", None)
        if _only_derives(statement) if isinstance(statement, ast.With) else _derives(value):
            found = True
        elif not isinstance(value, ast.Name | ast.Constant):
            return False
    return found


def _derives(value: ast.AST | None) -> bool:
    match value:
        case ast.Call(func=ast.Name(id="Derivation") | ast.Attribute(attr="boxed" | "Derivation")):
            return True
        case ast.Call(func=ast.Attribute(value=owner, attr="from_text")):
            return ast.unparse(owner).endswith("Derivation")
        case ast.Call(func=ast.Attribute(value=owner, attr=method)):
            return method != "evaluate" and _derives(owner)
        case ast.Call(func=ast.Name(id="display"), args=shown):
            return any(map(_derives, shown))
    return False

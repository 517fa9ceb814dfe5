"""The JavaScript and CSS of the live figures, ready for a notebook or a web page."""

import json
import posixpath
import re
from collections.abc import Callable
from importlib import import_module, resources

from simplexbook._palette import COLORS, GREY, INK

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|(?:async )?function|class) (\w+))", re.MULTILINE)
_STYLESHEETS = ("drawing/figure.css", "drawing/controls.css", "drawing/still.css")


def read_asset(path: str) -> str:
    return resources.files("simplexbook.widgets").joinpath(path).read_text(encoding="utf-8")


def module_source(name: str) -> str:
    """Return the figure `name` as one ES module that imports nothing."""
    return bundle(f"_{name}/index.js")


def bundle(path: str, read: Callable[[str], str] = read_asset) -> str:
    """Return the module at `path` as one script, with each module that it imports in a closure."""
    shared: dict[str, str] = {}
    last = _link(path, shared, read)
    return "\n".join(["const modules = {};", *shared.values(), last])


def plain_script(path: str, read: Callable[[str], str]) -> str:
    """Return the same as a classic script that leaves no global name."""
    return f'(() => {{\n"use strict";\n{bundle(path, read)}}})();\n'


def stylesheet() -> str:
    """Return the CSS that every figure shares, with the palette as custom properties."""
    colors = [f"--sbf-color-{k}: {color};" for k, color in enumerate(COLORS)]
    colors += [f"--sbf-grey: {GREY};", f"--sbf-printed-ink: {INK};"]
    palette = f".sbf-figure {{ {' '.join(colors)} }}\n"
    return "\n".join([palette, *map(read_asset, _STYLESHEETS)])


def _link(path: str, shared: dict[str, str], read: Callable[[str], str]) -> str:
    """Return the module at `path` with its imports resolved, adding what they name to `shared`."""

    def resolve(statement: re.Match[str]) -> str:
        names, relative_path = statement.groups()
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative_path))
        if imported.endswith(".py"):
            return f"const {names} = {_constants(imported, names)};"
        if imported not in shared:
            shared[imported] = _enclose(imported, _link(imported, shared, read))
        return f'const {names} = modules["{imported}"];'

    return _IMPORT.sub(resolve, read(path))


def _constants(path: str, names: str) -> str:
    """Return the values of `names` in the Python module at `path`, as a JSON object."""
    dotted = posixpath.normpath(f"simplexbook/widgets/{path}").replace("/", ".")
    module = import_module(dotted.removesuffix(".py").removesuffix(".__init__"))
    return json.dumps({name: getattr(module, name) for name in re.findall(r"\w+", names)})


def _enclose(path: str, source: str) -> str:
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", source)
    return f'modules["{path}"] = (() => {{\n{body}return {{ {names} }};\n}})();\n'

"""A deck's own words: Markdown with mathematics and tables, and pictures from beside the deck."""

import base64
import mimetypes
import re
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .pieces import picture_html
from .source import Block

# Keeps a formula and the punctuation after it on one line.
_FORMULA_AND_STOP = re.compile(r'<span class="math inline">[^<]*</span>[.,;:?!)”’]+')


def _mathematics(latex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(latex)}\]" if options["display_mode"] else rf"\({escape(latex)}\)"


def picture_type(path: Path) -> str | None:
    kind = mimetypes.guess_type(path.name)[0] or ""
    return kind if kind.startswith("image/") else None


def _image(_: object, tokens: list[Token], index: int, options: object, env: dict[str, Any]) -> str:
    name = unquote(str(tokens[index].attrs["src"]))
    path = env["folder"] / name
    if not ((kind := picture_type(path)) and path.is_file()):
        raise env["block"].fault(f"{name} is not a picture in the deck's folder")
    address = f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    return picture_html(address, escape(tokens[index].content))


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
_MARKDOWN.enable(["table", "smartquotes"]).use(dollarmath_plugin, renderer=_mathematics)
_MARKDOWN.add_render_rule("image", _image)


def text_html(block: Block, folder: Path) -> str:
    render = _MARKDOWN.renderInline if block.kind == "headline" else _MARKDOWN.render
    html = render(block.text, {"block": block, "folder": folder})
    return _FORMULA_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', html)

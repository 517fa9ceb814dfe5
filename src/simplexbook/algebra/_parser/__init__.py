"""Parse mathematics as people type it. No text is ever run as code.

A text goes through five stages, in this order. Each either succeeds or raises `Unreadable`.

1. `scanner`  characters to tokens, with one token for all the spellings of a sign or name
2. `tokens`   tokens to tokens, by the ordered rewrite rules in `tokens.RULES`
3. `rows`     split at line breaks and equals signs (`numbers` splits a list instead)
4. `grammar`  each line's tokens to a syntax tree, in which a term is a flat list of factors
5. `reader`   the tree to a SymPy expression, with nothing evaluated

docs/parser.md lists the rules of each stage.
"""

from .equations import parse, read_lines
from .errors import Unreadable
from .numbers import read_numbers
from .vocabulary import Vocabulary

__all__ = ["Unreadable", "Vocabulary", "parse", "read_lines", "read_numbers"]

"""The Sphinx extension that turns plain notebooks into the pages of a book.

Every book's `_config.yml` names this module. Its parts are in `site/`.
"""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

_PARTS = """answers assets boxes cells derivations summaries figures glossary reading references
running search self_checks weight"""


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("myst_nb")
    for part in _PARTS.split():
        app.setup_extension(f"{__package__}.site.{part}")
    return {"parallel_read_safe": False}

"""Reading a notebook for Sphinx: its cells are rearranged once they have their outputs.

Under a plain `jupyter-book build` MyST-NB may have to run the notebook first, which may be MyST
Markdown.
"""

import re
from pathlib import Path

import nbformat
from docutils import nodes
from myst_nb.core.execute import create_client
from myst_nb.core.loggers import SphinxDocLogger
from myst_nb.core.nb_to_tokens import nb_node_to_dict
from myst_nb.core.read import NbReader, create_nb_reader
from myst_nb.sphinx_ import NbMetadataCollector, Parser
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config

from ..runtime.install import add_python
from .cells import rearranged


class _Parser(Parser):
    def parse(self, inputstring: str, document: nodes.document) -> None:
        env = document.settings.env
        path, settings = str(env.doc2path(env.docname)), env.mystnb_config
        reader = create_nb_reader(path, env.myst_config, settings, inputstring)
        # Inline execution runs each cell as it is typeset, which is too late to rearrange them.
        is_left_alone = settings.execution_mode == "inline" and "simplexbook" not in inputstring
        if reader is None or is_left_alone:
            return super().parse(inputstring, document)
        notebook = rearranged(_with_outputs(reader, inputstring, document), env)
        notebook.metadata.setdefault(settings.metadata_key, {})["execution_mode"] = "off"
        as_json: tuple = (
            "myst_nb.core.read.standard_nb_read",
            {},
            reader.md_config.commonmark_only,
        )
        env.mystnb_config = settings.copy(custom_formats={Path(path).name: as_json})
        try:
            return super().parse(nbformat.v4.writes(notebook), document)
        finally:
            env.mystnb_config = settings


def _with_outputs(reader: NbReader, text: str, document: nodes.document) -> NotebookNode:
    """The notebook, run by MyST-NB if the book's settings or its own say so."""
    env, notebook = document.settings.env, reader.read(text)
    if not env.config.simplexbook_is_plain:
        return notebook
    own = nb_node_to_dict(notebook.metadata.get(env.mystnb_config.metadata_key, {}))
    settings = env.mystnb_config.copy(**own)
    if settings.execution_mode == "inline":
        settings = settings.copy(execution_mode="force")
    kernel = notebook.metadata.get("kernelspec", {})
    for pattern, alias in settings.kernel_rgx_aliases.items():
        if re.fullmatch(pattern, kernel.get("name", "")):
            kernel["name"] = alias
            break
    path, logger = str(env.doc2path(env.docname)), SphinxDocLogger(document)
    with create_client(notebook, path, settings, logger, reader.read_fmt) as client:
        if run := client.exec_metadata:
            NbMetadataCollector.set_exec_data(env, env.docname, run)
            if run["traceback"]:
                logger.warning(run["traceback"], subtype="exec")
    return notebook


def _configure(app: Sphinx, config: Config) -> None:
    config.suppress_warnings = [*config.suppress_warnings, "mystnb.unknown_mime_type"]


def _add_python(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.config.simplexbook_is_plain and app.builder.format == "html":
        add_python(Path(app.outdir))


def setup(app: Sphinx) -> None:
    # `simplexbook build` turns this off, since it runs the chapters and adds their Python itself.
    app.add_config_value("simplexbook_is_plain", True, "env")
    app.add_source_parser(_Parser, override=True)
    app.connect("config-inited", _configure)
    app.connect("build-finished", _add_python, priority=700)

title: From Bernoulli to the Simplex
author: the simplexbook authors
only_build_toc_files: true
exclude_patterns: [.venv, docs, src, tests]

execute:
  # `simplexbook build` runs the chapters before Sphinx reads them.
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

# With the address of a public repository, each chapter gets a button that opens it on Binder.
# The Pages workflow fills it in. Colab is left out, since it would not install the package.
repository:
  url: ""
  branch: main
launch_buttons:
  binderhub_url: https://mybinder.org
  notebook_interface: jupyterlab

html:
  home_page_in_navbar: true
  extra_footer: "By the simplexbook authors. Text under CC BY 4.0, code under the MIT licence."

latex:
  # This would number the figures, which have no numbers in the notebooks.
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list, less the extensions whose scripts no page uses.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - simplexbook.publish.extension
    language: en
    add_module_names: false
    autodoc_default_options:
      members: true
      member-order: bysource
    autodoc_inherit_docstrings: false
    autodoc_typehints: none
    default_role: literal
    napoleon_use_ivar: true
    strip_signature_backslash: true
    # The types in a docstring are words, not links.
    nitpick_ignore_regex: [["py:.*", ".*"]]
    toc_object_entries: false
    numfig: false
    html_use_index: false
    html_context:
      default_mode: auto
    html_theme_options:
      footer_content_items: [extra-footer.html]
      navbar_persistent: []
      use_fullscreen_button: false
      logo:
        text: From Bernoulli to the Simplex
    copybutton_selector: "div:not(.output) > div.highlight pre"
    myst_heading_anchors: 3
    nb_render_markdown_format: myst
    nb_render_text_lexer: none
    # The site mounts live figures itself, without the widget manager and its CDN.
    nb_ipywidgets_js: {}
    suppress_warnings: [myst.domains, mystnb.unknown_mime_type]
    mathjax3_config:
      options:
        # The menu's other renderers are not shipped.
        enableMenu: false
      tex:
        # A mistyped command shows as an error, which the tests look for.
        packages: { "[-]": [noerrors, noundefined] }

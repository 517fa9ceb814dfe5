// LaTeX that a reader's code printed. Each formula gets a parser of its own, without the packages
// that make links and styles, so it can neither add markup nor redefine the book's commands.

import { element } from "../dom.js";

const PACKAGES = ["base", "ams", "boldsymbol"];
// Even these packages can set such attributes, by \mmlToken, \label and \ref.
const MARKUP = /^(href|id|class|style|font\w+|\w*color|\w*background|data-.*)$/;
const DELIMITED = /^\s*(\$\$?)([^]*)\1\s*$/;

function dropMarkup({ data }) {
  data.root.walkTree(({ attributes }) => {
    const given = attributes?.getAllAttributes() ?? {};
    for (const name of Object.keys(given)) if (MARKUP.test(name)) delete given[name];
  });
}

/** The formula as an element, or null if it cannot be typeset. */
export function typesetLatex(text) {
  try {
    const { MathJax } = window;
    const { input, mathjax } = MathJax._;
    const parser = new input.tex_ts.TeX({
      packages: PACKAGES,
      formatError: (_, error) => {
        throw error;
      },
    });
    parser.postFilters.add(dropMarkup);
    const jax = { InputJax: parser, OutputJax: MathJax.startup.output };
    const formula = mathjax.mathjax.document(document, jax).convert(text.replace(DELIMITED, "$2"));
    // This adds the styles of any letters that the page has not used yet.
    MathJax.startup.document.reset().updateDocument();
    return element("div", { class: "output cell-latex", tabindex: 0 }, formula);
  } catch {
    return null;
  }
}

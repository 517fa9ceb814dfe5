// Search by section. The results page ranks the sections, and each page shows the match on arrival.

(() => {
  const MOST_RESULTS = 30;
  const SYNONYM_WEIGHT = 0.6;
  const EXCERPT = { before: 90, after: 170 };

  /** Lower case with no accents, and of the same length, so that a match keeps its place. */
  const folded = (text) => text.replace(/[^]/g, (char) => char.toLowerCase().normalize("NFD")[0]);

  /** Where British and American spelling differ, a stem has a capital, which stands for both. */
  const SPELLINGS = {
    Z: [/(?<=.{3}[iy])[sz](e[dr]?|ing|ation)$/, "[sz]\\p{L}*"],
    R: [/(?<=^(cent|met|lit))(red?|er(ed|ing)?|ring)$/, "(?:re|er|ring)\\p{L}*"],
    U: [/(?<=col|neighb|behavi|fav)ou?(?=r)/, "ou?"],
    L: [/(?<=labe|mode|cance)ll?(?=ed|ing)/, "ll?"],
  };

  function stemsOf(query) {
    const words = (folded(query.slice(0, 200)).match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 12);
    const merged = (word, [capital, [ending]]) => word.replace(ending, capital);
    const singular = (word) => word.replace(/(?<=.{3}[^s])s$/, "");
    return words.map((word) => Object.entries(SPELLINGS).reduce(merged, singular(word)));
  }

  /** "logsumexp", "log-sum-exp" and "log sum exp" find each other, and "logits" finds "logit". */
  function patternsOf(query) {
    const spelled = (stem) => [...stem].map((char) => SPELLINGS[char]?.[1] ?? char).join("[-_]?");
    const words = stemsOf(query).map(spelled);
    const starting = (body) => new RegExp(`(?<![\\p{L}\\p{N}])${body}\\p{L}*`, "gu");
    return {
      query,
      phrase: starting(words.join("(?:['’]?s['’]?)?[-–_.\\s]?")),
      words: words.map(starting),
    };
  }

  const count = (pattern, text) => folded(text).match(pattern)?.length ?? 0;
  const wordsOf = (pieces) => pieces.filter((_, n) => n % 2 === 0).join(" … ");

  /** A heading or a stressed term explains a word. A chapter comes before the reference pages. */
  function score(page, section, { phrase, words }) {
    const [title, prose] = [wordsOf(section.title), section.prose.map(wordsOf).join("\n")];
    const everything = [title, prose, section.code].join("\n");
    if (!words.every((word) => count(word, everything))) return 0;
    const share = (text) => (folded(text).match(phrase)?.[0].length ?? 0) / text.length || 0;
    const explains = 8 * Math.sqrt(share(title)) + 6 * Math.max(0, ...section.terms.map(share));
    const mentions = 2 * Math.log1p(count(phrase, prose)) + 0.5 * count(phrase, section.code);
    const scattered = words.map((word) => Math.log1p(count(word, `${title} ${prose}`)));
    const total = explains + mentions + 0.2 * Math.min(...scattered) + 0.1;
    return total * (page.isChapter && !section.isAside ? 1 : 0.4);
  }

  /** A synonym has to occur whole, and an abbreviation in its capitals: "MAP" is not "maps". */
  function synonymScore(page, section, patterns) {
    const text = [section.title, ...section.prose].map(wordsOf).join("\n");
    const isShort = patterns.query === patterns.query.toUpperCase();
    const occurs = isShort ? text.includes(patterns.query) : count(patterns.phrase, text);
    return occurs ? SYNONYM_WEIGHT * score(page, section, patterns) : 0;
  }

  /**
   * First comes what the query names: a derivation by its number, or an object of the API. Then the
   * section that explains a term, the term in the glossary, and every other section by its score.
   */
  function ranked(query) {
    const all = simplexbookSections.flatMap((page) =>
      page.sections.map((section) => ({ page, section })),
    );
    const keyOf = (name) => stemsOf(name.replace(/['’]s\b/g, "")).join("");
    const key = keyOf(query);
    const isAsked = (section) => section.names?.map(keyOf).includes(key);
    const terms = all.map(({ section }) => section).filter(isAsked);
    const places = terms.flatMap((term) => term.places.map(String));
    const synonyms = terms.flatMap((term) => term.names).map(patternsOf);
    const label = query.toLowerCase().replace(/\b(eq(uation)?|derivation)\b\.?|[()\s]/g, "");
    const dotted = query.trim().match(/^\w+(\.[a-z]\w*)+/i)?.[0];
    const object = dotted && `.${dotted}`.replace(/^\.(sb|simplexbook)\b/, "");
    const own = patternsOf(object ?? query);

    function hit({ page, section }) {
      const tiers = [
        terms.includes(section),
        places.includes(`${page.name},${section.anchor}`),
        object ? section.anchor.endsWith(object) : section.label?.toLowerCase() === label,
      ];
      const scores = section.label
        ? [0]
        : [score(page, section, own), ...synonyms.map((one) => synonymScore(page, section, one))];
      const patterns = [own, ...synonyms][scores.findIndex(Boolean)] ?? own;
      return { patterns, tier: tiers.lastIndexOf(true) + 1, score: Math.max(...scores) };
    }

    return all
      .map((place) => ({ ...place, ...hit(place) }))
      .filter(({ tier, score }) => tier || score)
      .sort((a, b) => b.tier - a.tier || b.score - a.score);
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function marked(text, pattern) {
    const parts = [];
    let done = 0;
    for (const { index, 0: match } of folded(text).matchAll(pattern)) {
      parts.push(text.slice(done, index), element("mark", {}, text.substr(index, match.length)));
      done = index + match.length;
    }
    return [...parts, text.slice(done)];
  }

  function typeset(pieces, pattern) {
    const math = (tex) => element("span", { className: "math" }, `\\(${tex}\\)`);
    return pieces.flatMap((piece, n) => (n % 2 ? math(piece) : marked(piece, pattern)));
  }

  /** The words around the first match, with each formula kept whole or left out. */
  function excerpt(pieces, pattern) {
    const tokens = pieces.flatMap((piece, n) => (n % 2 ? { tex: piece } : piece.split(/(?<= )/)));
    const texts = tokens.map((token) => (token.tex ? "\0".repeat(8) : token));
    const at = Math.max(0, folded(texts.join("")).search(pattern));
    const kept = [""];
    let end = 0;
    tokens.forEach((token, n) => {
      end += texts[n].length;
      if (end < at - EXCERPT.before) kept[0] = "… ";
      else if (end > at + EXCERPT.after) kept.push(kept.pop().replace(/…?$/, "…"));
      else kept.push(...(token.tex ? [token.tex, ""] : [kept.pop() + token]));
    });
    return typeset(kept, pattern);
  }

  function result({ page, section, patterns: { query, phrase, words } }) {
    const holds = (pattern) => section.prose.find((pieces) => count(pattern, wordsOf(pieces)));
    const pattern = [phrase, ...words].find(holds) ?? phrase;
    const find = section.label || section.names ? "" : `?${new URLSearchParams({ find: query })}`;
    const href = `${page.address}${find}#${section.anchor}`;
    return element(
      "li",
      {},
      element("a", { href }, ...typeset(section.title, phrase)),
      element("small", {}, section === page.sections[0] ? "" : page.title),
      element("p", {}, ...excerpt(holds(pattern) ?? section.prose[0] ?? [""], pattern)),
    );
  }

  function showResults(place, query) {
    const patterns = patternsOf(query);
    for (const field of document.querySelectorAll("input[name=q]")) field.value = query;
    if (!patterns.words.length) return;
    const hits = ranked(query);
    const shown = hits.slice(0, MOST_RESULTS).map(result);
    const found = hits.length === 1 ? "One section has" : `${hits.length || "No"} sections have`;
    const best = hits.length > shown.length ? ` Here are the best ${shown.length}.` : "";
    const summary = `${found} ${patterns.words.length > 1 ? "these words" : "this word"}.${best}`;
    place.append(element("p", {}, summary), element("ol", { className: "mathjax_ignore" }, ...shown));
    MathJax.typeset([...place.querySelectorAll(".math")]);
  }

  function showMatch(query) {
    const { phrase, words } = patternsOf(query);
    const target = document.querySelector(":target");
    if (!target || !words.length) return;
    const walker = document.createTreeWalker(target.closest("section, dl"), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    const unseen = "details:not([open]), .math, .live-figure, script, textarea, .answer-form";
    const seen = texts.filter((text) => !text.parentElement.closest(unseen));
    const pattern = [phrase, ...words].find((one) => seen.some(({ data }) => count(one, data)));
    for (const text of seen.filter(({ data }) => pattern && count(pattern, data))) {
      text.replaceWith(...marked(text.data, pattern));
    }
    const first = target.closest("section, dl").querySelector("mark") ?? target;
    target.scrollIntoView({ behavior: "instant" });
    if (first.getBoundingClientRect().bottom > innerHeight - 80) {
      first.scrollIntoView({ behavior: "instant", block: "center" });
    }
  }

  addEventListener("load", async () => {
    const asked = new URLSearchParams(location.search);
    // A reload then keeps the reader's place, and does not go back to the match.
    if (asked.has("find")) history.replaceState(null, "", location.pathname + location.hash);
    const results = document.querySelector(".bd-search-container #search-results");
    await MathJax.startup.promise;
    if (results) showResults(results, asked.get("q") ?? "");
    else if (asked.has("find")) document.fonts.ready.then(() => showMatch(asked.get("find")));
  });
})();

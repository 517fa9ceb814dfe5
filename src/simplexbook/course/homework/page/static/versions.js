// Which numbers a student gets. This is versions.py in JavaScript.

export function normalisedId(typed) {
  const [text] = typed.normalize("NFKC").toLowerCase().split("@");
  return text.replace(/[\p{Z}\p{C}]/gu, "").replace(/^0+(?=.)/, "");
}

/** The 32-bit FNV-1a hash of `text` in UTF-8. */
export function hashOf(text) {
  const step = (state, byte) => Math.imul(state ^ byte, 0x01000193) >>> 0;
  return new TextEncoder().encode(text).reduce(step, 0x811c9dc5);
}

export function versionOf(id, { name, versions }, question) {
  return hashOf(`${name}/${question}/${normalisedId(id)}`) % versions;
}

/** @type {Record<string, string>} */
let translations = {};

/** @param {Record<string, string>} words */
export function setWords(words) {
  translations = words;
}

/**
 * Translate, and fill in the {placeholders}. Pass a double-quoted literal, so that Python can find it.
 * @param {string} english
 * @param {Record<string, string | number>} [values]
 */
export function t(english, values = {}) {
  return (translations[english] ?? english).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

export function wordsInUse() {
  return translations;
}

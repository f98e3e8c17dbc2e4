/** @typedef {Record<string, string | number | boolean | null | ((event: any) => void)>} Attributes */
/** @typedef {Node | string | null | false} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== null) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

/**
 * Make an element. Strings become text, never markup; functions, as in `onclick`, become listeners.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * Like `h`, for SVG.
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const ICONS = {
  restart: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M15.5 4.5 8 12l7.5 7.5 1.8-1.8-5.7-5.7 5.7-5.7z",
  forward: "M8.5 4.5 16 12l-7.5 7.5-1.8-1.8 5.7-5.7-5.7-5.7z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  jump: "M3 6v12l8.5-6zM12 6v12l8.5-6z",
  expand: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
  camera: "M9 4h6l1.5 2H21v14H3V6h4.5zM12 9a4 4 0 1 0 0 8 4 4 0 0 0 0-8z",
  compare: "M3 6h12V3l5 4-5 4V8H3zM21 16H9v-3l-5 4 5 4v-3h12z",
  sliders: "M3 6h10V4h3v6h-3V8H3zM18 6h3v2h-3zM3 16h3v2H3zM8 14h3v2h10v2H11v2H8z",
  share: "M12 3l5 5h-4v7h-2V8H7zM4 12h2v7h12v-7h2v9H4z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [aside] Follows the label in the tooltip.
 */
export function iconButton(name, label, onclick, aside) {
  const title = aside ? `${label} (${aside})` : label;
  return h("button", { class: "button", "aria-label": label, title, onclick }, icon(name));
}

/**
 * Change an element's text only if it differs, which spares the browser a layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function prefersStill() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Offer something as a download.
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

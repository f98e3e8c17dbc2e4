import { download, h } from "./dom.js";

const SCALE = 2;
const MARGIN = 12;

/**
 * Save part of a view as a PNG, by drawing a copy of its markup through an SVG image.
 * @param {HTMLElement} root The view's root, whose styles and theme the copy needs.
 * @param {HTMLElement} part
 * @param {string} name
 */
export async function savePicture(root, part, name) {
  const width = Math.ceil(part.offsetWidth) + 2 * MARGIN;
  const height = Math.ceil(part.offsetHeight) + 2 * MARGIN;
  const markup = new XMLSerializer().serializeToString(standalone(root, part));
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`;
  // XML allows no control characters, and a line of someone's text may hold some.
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(drawing.replace(/[^\P{Cc}\n]/gu, " "))}` });
  await image.decode();
  const canvas = h("canvas", { width: width * SCALE, height: height * SCALE });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => blob && download(blob, name));
}

/**
 * Return a copy of `part` that carries its own styles, theme and canvas contents.
 * @param {HTMLElement} root
 * @param {HTMLElement} part
 */
function standalone(root, part) {
  const copy = /** @type {HTMLElement} */ (part.cloneNode(true));
  const canvases = part.querySelectorAll("canvas");
  copy.querySelectorAll("canvas").forEach((blank, index) => {
    blank.replaceWith(h("img", { src: canvases[index].toDataURL(), style: getStyle(canvases[index]) }));
  });
  const scope = /** @type {Document | ShadowRoot} */ (root.getRootNode());
  const sheets = [...scope.styleSheets, ...scope.adoptedStyleSheets];
  const rules = sheets.flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText));
  const view = h("div", { class: root.className }, h("style", {}, rules.join("\n")), copy);
  const look = getComputedStyle(root);
  for (const name of ["--paper", "--panel", "--ink", "color-scheme", "font-size"]) {
    view.style.setProperty(name, look.getPropertyValue(name));
  }
  // The page's web font is out of an image's reach, and a wider fallback would need more room.
  view.style.cssText += `padding: ${MARGIN}px; height: 100vh; container-type: inline-size; font-size-adjust: 0.47`;
  return view;
}

/** @param {Element} element */
function getStyle(element) {
  const look = getComputedStyle(element);
  return [...look].map((name) => `${name}: ${look.getPropertyValue(name)}`).join(";");
}

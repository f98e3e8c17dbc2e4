// The one script that Streamlit is given. Each view's own comes as an asset: see ui/assets.py.

const HASH_LENGTH = 16;

/** @typedef {{show: typeof import("./common/host.js").show, mount: any}} Module */

/** @type {{assets: Map<string, string>, modules: Map<string, Promise<Module>>}} It outlives a change of page. */
const kept = Reflect.get(window, "pipelineSim") ?? { assets: new Map(), modules: new Map() };
Reflect.set(window, "pipelineSim", kept);

/** Return the JSON in a message, or null if an asset never arrived. @param {Uint8Array} message */
function unpacked(message) {
  const pieces = new TextDecoder().decode(message).split("\0");
  const texts = pieces.map((piece, number) => {
    if (number % 2) return piece;
    const name = piece.slice(0, HASH_LENGTH);
    // A copy, since a slice would keep the whole message alive.
    if (piece.length > HASH_LENGTH) kept.assets.set(name, structuredClone(piece.slice(HASH_LENGTH)));
    return kept.assets.get(name);
  });
  return texts.includes(undefined) ? null : texts.join("");
}

/** @param {string} script */
function load(script) {
  const source = () => new Blob([script, "export { show, mount };"], { type: "text/javascript" });
  const module = kept.modules.get(script) ?? import(URL.createObjectURL(source()));
  kept.modules.set(script, module);
  return module;
}

/**
 * @param {object} call
 * @param {ShadowRoot} call.parentElement
 * @param {Uint8Array} call.data
 * @param {(name: string, value: unknown) => void} call.setTriggerValue
 */
export default async function ({ parentElement, data, setTriggerValue }) {
  const json = unpacked(data);
  // Streamlit drops the messages of a run that a newer one overtakes.
  if (json === null) return setTriggerValue("missing", true);
  const { script, style, ...parcel } = JSON.parse(json);
  const { show, mount } = await load(script);
  if (!parentElement.adoptedStyleSheets.length) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    parentElement.adoptedStyleSheets = [sheet];
  }
  return show(parentElement, mount, parcel, (/** @type {unknown} */ message) => setTriggerValue("message", message));
}

// The chain as its own control. A chain is a list of calls, as a link spells them, and every edit sends the whole list.
import { h, iconButton } from "../common/dom.js";
import { controlBox } from "../common/form.js";
import { t } from "../common/words.js";

/** @typedef {import("./types.js").Station} Station */
/** @typedef {[chain: string, index: number]} Spot */

/**
 * @param {import("./types.js").Show} run
 * @param {import("../common/host.js").Host} host
 */
export function createEditor(run, { send, memory, signal }) {
  const chains = structuredClone(run.chains);
  const sheet = h("div", { class: "sheet", role: "dialog", hidden: true });
  /** @type {Map<string, () => void>} What each button opens, by its name. */
  const openers = new Map();
  /** @type {HTMLElement | null} */
  let opener = null;
  /** @type {Spot | null} */
  let dragged = null;

  /** @param {string | null} reopen The button whose sheet the rebuilt view should open. */
  function commit(reopen) {
    memory.sheet = reopen;
    send?.({ change: Object.fromEntries(Object.entries(chains).map(([name, calls]) => [name, calls.join(".")])) });
  }

  /** @param {Spot} from @param {Spot} to */
  function move([chain, index], [other, place]) {
    chains[other].splice(place, 0, ...chains[chain].splice(index, 1));
  }

  function close() {
    sheet.hidden = true;
    memory.sheet = null;
    opener?.setAttribute("aria-expanded", "false");
  }

  /** @param {string} name @param {string} label @param {() => import("../common/dom.js").Child[]} contents @param {import("../common/dom.js").Attributes} attributes */
  function sheetButton(name, label, contents, attributes) {
    const button = h("button", {
      "aria-label": label,
      "aria-haspopup": "dialog",
      "aria-expanded": "false",
      "data-focus": name,
      ...attributes,
    });
    const open = () => {
      close();
      const done = h(
        "button",
        {
          class: "button shut",
          "aria-label": t("Close"),
          onclick: () => {
            close();
            button.focus();
          },
        },
        "×",
      );
      sheet.replaceChildren(...[...contents(), done].filter((child) => child !== null && child !== false));
      Object.assign(sheet, { hidden: false, ariaLabel: label });
      [opener, memory.sheet, button.ariaExpanded] = [button, name, "true"];
      // It stands beside the station if there is room, so that the effect of an edit can be seen.
      const [at, around] = [button.closest(".station") ?? button, sheet.offsetParent ?? button].map((each) =>
        each.getBoundingClientRect(),
      );
      const last = around.width - sheet.offsetWidth;
      const beside = [at.right - around.left + 6, at.left - around.left - sheet.offsetWidth - 6].find(
        (left) => left >= 0 && left <= last,
      );
      const zoom = sheet.currentCSSZoom ?? 1;
      sheet.style.left = `${(beside ?? Math.max(0, Math.min(at.left - around.left, last))) / zoom}px`;
      sheet.style.top = `${(button.getBoundingClientRect().bottom - around.top + 4) / zoom}px`;
    };
    openers.set(name, open);
    button.addEventListener("click", () => {
      if (memory.sheet === name) return close();
      open();
      /** @type {HTMLElement | null} */ (sheet.querySelector("input, select, button"))?.focus({ preventScroll: true });
    });
    return button;
  }

  /** @param {Station} station @param {import("./types.js").Call} call */
  function callSheet({ hint }, { chain, index, controls, swaps }) {
    const values = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
    const boxes = controls.map((control) =>
      controlBox(control, (value) => {
        values[control.name] = value;
        chains[chain][index] =
          `${chains[chain][index].split("(")[0]}(${Object.entries(values).map((pair) => pair.join("="))})`;
        commit(`${chain}:${index}`);
      }),
    );
    const others = Object.entries(swaps).map(([name, text]) => {
      const swap = () => {
        chains[chain] = [text];
        commit(null);
      };
      return h("button", { class: "button", onclick: swap }, t("Use {changes}", { changes: name }));
    });
    return [
      h("p", {}, hint),
      ...boxes,
      h("div", { class: "actions" }, ...(others.length ? others : actions([chain, index]))),
    ];
  }

  /** @param {Spot} spot */
  function actions([chain, index]) {
    const movable = (/** @type {number} */ place) =>
      run.stations.some(({ call }) => call?.chain === chain && call.index === place && !Object.keys(call.swaps).length);
    /** @param {"back" | "forward"} name @param {string} label @param {number} place */
    const mover = (name, label, place) => {
      const button = iconButton(name, label, () => {
        if (!movable(place)) return;
        move([chain, index], [chain, place]);
        commit(`${chain}:${place}`);
      });
      button.ariaDisabled = String(!movable(place));
      button.dataset.focus = name;
      return button;
    };
    const remove = () => {
      chains[chain].splice(index, 1);
      commit(null);
    };
    return [
      mover("back", t("Move earlier"), index - 1),
      mover("forward", t("Move later"), index + 1),
      h("button", { class: "button", onclick: remove }, t("Remove")),
    ];
  }

  /** A call that is dropped on a later one of its chain goes after it, and otherwise before. @param {HTMLElement} target @param {Spot} spot @param {boolean} between */
  function acceptDrops(target, [chain, index], between) {
    target.addEventListener("dragover", (event) => dragged && event.preventDefault());
    target.addEventListener("drop", (event) => {
      event.preventDefault();
      if (!dragged) return;
      move(dragged, [chain, index - Number(between && dragged[0] === chain && dragged[1] < index)]);
      commit(null);
    });
  }

  /** @param {Station} station @param {HTMLElement[]} words */
  function heading(station, words) {
    const call = /** @type {import("./types.js").Call} */ (station.call);
    const movable = !Object.keys(call.swaps).length;
    const attributes = { class: "title", title: station.hint, draggable: String(movable) };
    const button = sheetButton(
      `${call.chain}:${call.index}`,
      t("Change {op}", { op: station.title + station.detail }),
      () => callSheet(station, call),
      attributes,
    );
    button.append(...words);
    button.addEventListener("dragstart", (event) => {
      dragged = [call.chain, call.index];
      event.dataTransfer?.setData("text/plain", chains[call.chain][call.index]);
    });
    button.addEventListener("dragend", () => (dragged = null));
    if (movable) acceptDrops(button, [call.chain, call.index], false);
    return button;
  }

  /** @param {Station} station */
  function adder({ adds, title }) {
    if (!adds) return null;
    const [chain, index] = adds;
    const offers = () =>
      run.offers.map(([name, hint, call]) => {
        const add = () => {
          chains[chain].splice(index, 0, call);
          commit(null);
        };
        return h("button", { class: "offer", onclick: add }, h("b", {}, name), h("span", {}, hint));
      });
    const label = t("Add an op before {op}", { op: title });
    const button = sheetButton(`+${chain}:${index}`, label, offers, { class: "adder", title: label });
    button.append("+");
    acceptDrops(button, adds, true);
    return button;
  }

  sheet.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    close();
    opener?.focus();
  });
  const outside = (/** @type {Event} */ event) =>
    event.composedPath().some((node) => node === sheet || node === opener) || close();
  document.addEventListener("pointerdown", outside, { signal });
  return { sheet, heading, adder, reopen: () => (openers.get(memory.sheet) ?? close)() };
}

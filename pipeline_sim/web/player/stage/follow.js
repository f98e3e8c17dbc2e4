import { keepInAddress } from "../common/address.js";
import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { positionsChart } from "./positions.js";
import { recordOf, unpacked } from "./state.js";

const MOST_TRIPS = 6;

/**
 * Following one record: it is ringed wherever it appears, and its journey is listed with links to each step.
 * @param {import("./types.js").Show} run
 * @param {import("../common/host.js").Host} host
 * @param {(step: number) => void} go
 */
export function followPanel(run, host, go) {
  const { memory, root, signal } = host;
  const options = Object.entries(run.records).map(([number, { tag, text }]) =>
    h("option", { value: number }, `${tag} ${text.slice(0, 40)}`),
  );
  const menu = h("select", { class: "button" }, h("option", { value: "" }, t("pick one, or click it")), ...options);
  const journey = h("div", { class: "journey" });
  const ring = h("style");
  keepInAddress("follow", () => memory.follow?.toString() ?? null, host);

  /** @param {number | null} number */
  function follow(number) {
    const known = number !== null && number in run.records;
    memory.follow = known ? number : null;
    menu.value = String(memory.follow ?? "");
    ring.textContent = known ? `.pipeline [data-record="${number}"] { outline: var(--ring); }` : "";
    if (known) journey.replaceChildren(...trips(run, number, go), ...positionsChart(run, number, host));
    else journey.replaceChildren(number === null ? "" : unknown(number));
  }

  menu.addEventListener("change", () => follow(menu.value ? Number(menu.value) : null));
  const pick = (/** @type {Event} */ event) => {
    const tile = /** @type {Element} */ (event.target).closest("[data-record]");
    const number = Number(tile?.getAttribute("data-record"));
    if (tile) follow(number === memory.follow ? null : number);
  };
  root.addEventListener("click", pick, { signal });
  follow(memory.follow ?? (run.positions && host.fresh ? Number(Object.keys(run.records).at(-1)) : null));
  return { ring, element: h("div", { class: "follow" }, h("label", {}, t("Follow a record"), menu), journey) };
}

/** @param {number} number */
function unknown(number) {
  const text = t("Record {number} never comes into view in this run, so it can't be followed.", { number });
  return h("p", { class: "notice", role: "alert" }, text);
}

/**
 * One row for each copy of a record that sets out.
 * @param {import("./types.js").Run} run
 * @param {number} number
 * @param {(step: number) => void} go
 */
function trips(run, number, go) {
  const { key } = run.records[number];
  /** @param {number} token A pair counts as its picture. */
  const picture = (token) => (run.tokens[token][0] === "pair" ? run.tokens[token][3][0] : token);
  /** @type {Map<number, {place: string, step: number}[]>} */
  const copies = new Map();
  for (const [step, { moves }] of run.steps.entries()) {
    for (const [moved, place] of moves) {
      for (const token of unpacked(run, moved).map(picture)) {
        if (run.tokens[token][0] !== "record" || recordOf(run, token) !== number) continue;
        const stops = (copies.get(token) ?? []).filter((stop) => stop.place || stop.step !== step);
        if (stops.at(-1)?.place !== place) stops.push({ place, step });
        copies.set(token, stops);
      }
    }
  }
  const used = new Map(
    run.rounds.flatMap(({ deliveries }) =>
      deliveries.flatMap(({ tokens, unused }) => tokens.map((token) => [picture(token), !unused])),
    ),
  );

  /** @param {number} token @param {string} place */
  function fate(token, place) {
    if (used.has(token)) return !used.get(token) && t("the model never sees it");
    return place !== "" && (run.unfinished ? t("still there when this run stops") : t("goes no further"));
  }

  const rows = [...copies].slice(0, MOST_TRIPS).map(([token, stops]) => {
    const buttons = stops.map(({ place, step }) =>
      h(
        "button",
        { class: "button", onclick: () => go(step) },
        `${run.places[place] ?? t("dropped")} · ${t("step {number}", { number: step })}`,
      ),
    );
    return h("div", {}, key, ...buttons, fate(token, stops[stops.length - 1].place));
  });
  if (copies.size > MOST_TRIPS) rows.push(h("div", {}, t("and {count} more", { count: copies.size - MOST_TRIPS })));
  if (rows.length) return rows;
  return [
    h(
      "div",
      {},
      run.unfinished
        ? t("{key} has not been read when this run stops.", { key })
        : t("{key} is never read in this run.", { key }),
    ),
  ];
}

import { keepInAddress } from "../common/address.js";
import { h } from "../common/dom.js";
import { t } from "../common/words.js";

const MOST_EPOCHS = 6;

/**
 * Following one record: it is ringed wherever it appears, and its journey is listed with links to each step.
 * @param {import("./types.js").Run} run
 * @param {import("../common/host.js").Host} host
 * @param {(step: number) => void} go
 */
export function followPanel(run, host, go) {
  const { memory, root, signal } = host;
  const options = Object.entries(run.records).map(([number, { tag, text }]) =>
    h("option", { value: number }, `${tag} ${text}`),
  );
  const menu = h("select", { class: "button" }, h("option", { value: "" }, t("pick one, or click it")), ...options);
  const journey = h("div", { class: "journey" });
  const ring = h("style");
  const noteFollowed = keepInAddress("follow", () => memory.follow?.toString() ?? null, host);

  /** @param {number | null} number */
  function follow(number) {
    const known = number !== null && number in run.records;
    memory.follow = known ? number : null;
    menu.value = String(memory.follow ?? "");
    ring.textContent = known ? `.pipeline [data-record="${number}"] { outline: var(--ring); }` : "";
    journey.replaceChildren(...(known ? legs(run, number, go) : []));
    noteFollowed();
  }

  menu.addEventListener("change", () => follow(menu.value ? Number(menu.value) : null));
  const pick = (/** @type {Event} */ event) => {
    const tile = /** @type {Element} */ (event.target).closest("[data-record]");
    const number = Number(tile?.getAttribute("data-record"));
    if (tile) follow(number === memory.follow ? null : number);
  };
  root.addEventListener("click", pick, { signal });
  follow(memory.follow ?? null);
  return { ring, element: h("div", { class: "follow" }, h("label", {}, t("Follow a record"), menu), journey) };
}

/**
 * One row for each epoch in which a record sets out.
 * @param {import("./types.js").Run} run
 * @param {number} number
 * @param {(step: number) => void} go
 */
function legs(run, number, go) {
  const fetches = run.scenario.fetch === "together" ? 1 : 2;
  /** @type {Map<number, {place: string, step: number}[]>} */
  const epochs = new Map();
  for (const [step, { moves }] of run.steps.entries()) {
    for (const [token, place] of moves) {
      const [kind, record, epoch] = run.tokens[token];
      if (kind !== "record" || record !== number) continue;
      const stops = epochs.get(epoch) ?? [];
      if (stops.at(-1)?.place !== place) epochs.set(epoch, [...stops, { place, step }]);
    }
  }
  /** @param {string} place */
  const describe = (place) => {
    const [kind, which] = place.split(":");
    if (kind === "fetch") return t("batch {number}", { number: Math.floor(Number(which) / fetches) + 1 });
    return { hand: t("read"), examples: t("queued") }[kind] ?? t("dropped");
  };
  const { key } = run.records[number];
  const rows = [...epochs].slice(0, MOST_EPOCHS).map(([epoch, stops]) => {
    const buttons = stops.map(({ place, step }) =>
      h(
        "button",
        { class: "button", onclick: () => go(step) },
        `${describe(place)} · ${t("step {number}", { number: step })}`,
      ),
    );
    const stranded = !stops.at(-1)?.place.startsWith("fetch") && t("never reaches a batch");
    return h("div", {}, `${key}, ${t("epoch {number}", { number: epoch + 1 })}`, ...buttons, stranded);
  });
  if (epochs.size > MOST_EPOCHS) rows.push(h("div", {}, t("and {count} more", { count: epochs.size - MOST_EPOCHS })));
  return rows.length ? rows : [h("div", {}, t("{key} is never read in this run.", { key }))];
}

// What differs between two runs: in their settings, and in what they deliver.
import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { pictureStyles, still, tiled } from "./tiles.js";

/** @typedef {import("./types.js").Run} Run */

const MOST_SHOWN = 12; // records of each run, around the first difference

/**
 * Return the names of the settings or ops that differ, and a phrase for each.
 * @param {Run} before
 * @param {Run} after
 * @returns {[name: string, phrase: string][]}
 */
function changedSettings(before, after) {
  const shown = (/** @type {import("./types.js").Control} */ { value, options, if_empty }) =>
    options?.[value] ?? ((value === "none" && if_empty) || value);
  return after.settings.flatMap((control) => {
    const old = before.settings.find(({ name }) => name === control.name);
    if (!old || old.value === control.value) return [];
    if (control.name === "choices")
      return [["choices", `${t("Moves")}: ${old.value || "–"} → ${control.value || "–"}`]];
    const [was, is] = [before, after].map((run) => run.chains[control.name]);
    return was || is
      ? changedCalls(was ?? [], is ?? [], control.name)
      : [[control.name, `${control.label}: ${shown(old)} → ${shown(control)}`]];
  });
}

/** @param {string[]} was @param {string[]} is @param {string} chain @returns {[name: string, phrase: string][]} */
function changedCalls(was, is, chain) {
  const where = chain === "ops" ? "" : `${chain}: `;
  const name = (/** @type {string} */ call) => call.split("(")[0];
  /** @param {string[]} calls @param {string[]} others */
  const lacking = (calls, others) =>
    calls.filter(
      (call, index) =>
        calls.slice(0, index + 1).filter((each) => each === call).length >
        others.filter((each) => each === call).length,
    );
  const [gone, added] = [lacking(was, is), lacking(is, was)];
  if (!gone.length && !added.length) {
    const moved = (/** @type {string[]} */ calls) =>
      calls
        .filter((_, index) => was[index] !== is[index])
        .map(name)
        .join(".");
    return [["", `${where}${moved(was)} → ${moved(is)}`]];
  }
  const phrase =
    gone.length && added.length
      ? `${gone.join(".")} → ${added.join(".")}`
      : gone.length
        ? t("without {op}", { op: gone.join(", ") })
        : t("with {op}", { op: added.join(", ") });
  const names = new Set([...gone, ...added].map(name));
  return [[names.size === 1 ? `${gone.length === added.length ? "" : "with "}${[...names][0]}` : "", where + phrase]];
}

/** Return every delivery that is used, with a key for each of its records. @param {Run} run */
function output(run) {
  /** @param {number} token @returns {string} */
  const key = (token) => {
    const [, number, , members, crop] = run.tokens[token];
    return members.length ? members.map(key).join("/") : `${number} ${crop ?? ""}`;
  };
  return run.rounds.map(({ title, deliveries }) =>
    deliveries
      .filter(({ unused }) => !unused)
      .map(({ tokens }, index) => ({ title, number: index + 1, tokens, keys: tokens.map(key) })),
  );
}

/**
 * Pair each epoch, branch and rank with its like. Runs that have none in common are compared batch by batch.
 * @param {Run} before
 * @param {Run} after
 */
function paired(before, after) {
  const [was, is] = [before, after].map(
    (run) => new Map(output(run).map((batches, index) => [run.rounds[index].title, batches])),
  );
  const titles = [...new Set([...is.keys(), ...was.keys()])];
  if (titles.length === was.size + is.size) return [[was, is].map((rounds) => [...rounds.values()].flat())];
  return titles.map((title) => [was.get(title) ?? [], is.get(title) ?? []]);
}

/** @param {Run} before @param {Run} after */
export function differ(before, after) {
  return changedSettings(before, after).some(([name]) => name !== "choices");
}

/**
 * One sentence on what differs, and both outputs around the first difference.
 * @param {Run} before
 * @param {Run} after
 * @param {[string, string]} names
 * @param {import("../common/dom.js").Child} [tool]
 */
export function differencePanel(before, after, names, tool = null) {
  const changes = changedSettings(before, after);
  const pairs = paired(before, after);
  const compared = pairs.map(([old, now]) =>
    now.slice(0, old.length).map(({ keys }, index) => keys.join() !== old[index].keys.join()),
  );
  const changed = compared.findIndex((each) => each.includes(true));
  const resized = pairs.findIndex(([old, now]) => old.length !== now.length);
  const shown = changed >= 0 ? changed : Math.max(0, resized);
  const [[was, is], unequal] = [pairs[shown], compared[shown]];
  const first = unequal.indexOf(true);

  function effect() {
    if (!changes.length) return t("Change a setting to see what it does.");
    const [old, now] = [0, 1].map((side) => pairs.flatMap((pair) => pair[side]).length);
    const counts = old !== now ? t("Batches in all: {before} → {after}.", { before: old, after: now }) : "";
    const all = compared.flat();
    if (first >= 0) {
      const where = [is[first].title, t("batch {number}", { number: is[first].number })].filter(Boolean).join(t(", "));
      const words = { count: all.filter(Boolean).length, total: all.length, where };
      return `${t("{count} of {total} batches differ. The first is {where}.", words)} ${counts}`;
    }
    if (resized >= 0) return all.length ? `${counts} ${t("Those that both runs have are the same.")}` : counts;
    const reasons = changes.map(([name]) => after.idle[name] ?? before.idle[name]);
    return [t("The same records come in the same batches."), ...new Set(reasons.filter(Boolean))].join(" ");
  }

  /** @param {Run} run @param {typeof is} own @param {typeof is} other @param {string} name */
  function strip(run, own, other, name) {
    const size = Math.max(was[0]?.tokens.length ?? 1, is[0]?.tokens.length ?? 1) * (run.pictures.length ? 1 : 2);
    const count = Math.max(1, Math.floor(MOST_SHOWN / size));
    const at = first >= 0 ? first : was.length === is.length ? 0 : unequal.length;
    const start = at < count ? 0 : at - (count >> 1);
    const groups = own.slice(start, start + count).map(({ tokens, keys }, index) => {
      const tiles = tokens.map((token, place) => {
        const tile = still(run, token);
        tile.classList.toggle("differs", keys[place] !== other[start + index]?.keys[place]);
        return tile;
      });
      return h("div", { class: "group" }, ...tiles);
    });
    const words = { first: start + 1, last: start + groups.length, count: own.length };
    const note = !own.length ? t("nothing") : groups.length < own.length && t("{first}–{last} of {count}", words);
    const title = h("div", { class: "who" }, name, " ", h("span", {}, note));
    return h("div", tiled(run, "round"), title, h("div", { class: "strip" }, ...groups));
  }

  const settings = changes.length
    ? changes.map(([, phrase]) => phrase).join(" · ")
    : t("A and B have the same settings.");
  const sentence = h("p", { class: "effect" }, h("b", {}, settings), " ", h("span", {}, effect()));
  const strips =
    changes.length > 0 &&
    h("div", { class: "rounds" }, strip(before, was, is, names[0]), strip(after, is, was, names[1]));
  return h(
    "div",
    { class: "difference" },
    pictureStyles(before),
    h("div", { class: "heading" }, sentence, tool),
    strips,
  );
}

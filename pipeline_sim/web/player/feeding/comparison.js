import { h, iconButton } from "../common/dom.js";
import { fullScreenButton, onClicker, toggleFullScreen } from "../common/fullscreen.js";
import { onKeys } from "../common/keys.js";
import { savePicture } from "../common/snapshot.js";
import { t } from "../common/words.js";
import { levelChart } from "./level.js";
import { timeline } from "./timeline.js";
import { wayList } from "./ways.js";

/**
 * @typedef {object} Way One way of feeding, with its words and figures ready to show.
 * @property {string} id
 * @property {string} name
 * @property {string} summary
 * @property {string[]} lanes What each thread that loads is called.
 * @property {string} headline
 * @property {string} verdict
 * @property {boolean} healthy Whether the trainer is the bottleneck.
 * @property {number[]} parts Milliseconds before the first batch, in training, and idle.
 * @property {string} total
 * @property {string[]} figures
 * @property {import("./timeline.js").CloseUp[]} closeUps One for each moment.
 * @property {import("./level.js").Level} level
 */

/**
 * @typedef {object} Comparison
 * @property {string} job
 * @property {string} note
 * @property {Way[]} ways
 * @property {string[]} moments
 * @property {number} [inLink] The step that the link holds, if the server wants to hear of each pick.
 */

/**
 * A step is a way at a moment: way × the number of moments + moment.
 * @param {Comparison} data
 * @param {import("../common/host.js").Host} host
 */
export function mount({ job, note, ways, moments, inLink }, host) {
  const { memory, root, signal } = host;
  // The link lags behind quick picks, so it only has the last word after Back or Forward.
  if (memory.travelled) memory.step = inLink ?? memory.step;
  memory.travelled = false;
  addEventListener("popstate", () => (memory.travelled = true), { signal });
  const wayNow = () => Math.floor(memory.step / moments.length);
  const momentNow = () => memory.step % moments.length;

  /** @param {number} way @param {number} moment */
  function pick(way, moment) {
    memory.step = way * moments.length + moment;
    draw();
    if (inLink !== undefined) host.send?.(memory.step);
  }

  function draw() {
    const way = ways[wayNow()];
    const closeUp = way.closeUps[momentNow()];
    answer.classList.toggle("starved", !way.healthy);
    answer.replaceChildren(h("strong", {}, way.headline), " ", h("span", {}, way.verdict));
    list.radios.forEach((radio, index) => {
      radio.checked = index === wayNow();
      radio.defaultChecked = radio.checked; // a saved picture is drawn from markup, which holds only the attribute
    });
    momentButtons.forEach((button, index) => {
      button.ariaPressed = String(index === momentNow());
    });
    title.replaceChildren(way.name, " ", h("small", {}, way.summary));
    charts.replaceChildren(timeline(closeUp, way.lanes), levelChart(way.level, closeUp));
  }

  function saveWithoutTools() {
    // The markup is copied at once, so the page is never painted like this.
    picture.classList.add("saving");
    savePicture(root, picture, "feeding.png");
    picture.classList.remove("saving");
  }

  const toggle = () => toggleFullScreen(root);

  const answer = h("p", { class: "narration answer", "aria-live": "polite" });
  const list = wayList(ways, job, (way) => pick(way, momentNow()));
  const title = h("h2");
  const charts = h("div", { class: "charts" });
  const momentButtons = moments.map((name, moment) =>
    h("button", { class: "button", onclick: () => pick(wayNow(), moment) }, name),
  );
  const save = iconButton("camera", t("Save picture"), saveWithoutTools);
  const present = fullScreenButton(toggle, "F");
  const choices = h("div", { class: "moments", role: "group", "aria-label": t("Moment to look at") }, ...momentButtons);
  const detail = h("div", { class: "detail" }, h("div", { class: "bar" }, title, choices, save, present), charts);
  const picture = h("div", { class: "feeding" }, answer, list.element, detail, h("p", { class: "note" }, note));
  root.append(picture);
  draw();

  onKeys({ f: (event) => event.repeat || toggle() }, signal);

  /** @param {number} by */
  const turn = (by) => ways[wayNow() + by] && pick(wayNow() + by, momentNow());
  onClicker(() => root.matches(":fullscreen"), turn, { signal });
}

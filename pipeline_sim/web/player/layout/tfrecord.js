import { h, setText } from "../common/dom.js";
import { createTransport } from "../common/transport.js";
import { t } from "../common/words.js";
import { createChapters, createCodePanel, createNarration, createReadout, figure } from "./parts.js";
import { rememberPoint } from "./point.js";
import { bracketed } from "./tensor.js";

/**
 * @typedef {{kind: string, hex: string, description: string, parts: string[]}} Span `parts` are those it belongs to.
 * @typedef {{title: string, meaning: string, spans: Span[]}} Group
 * @typedef {{url: string, shape: number[]}} Picture
 * @typedef {import("./parts.js").Step & {part: string}} PackingStep
 * @typedef {{before: Picture, after: Picture, groups: Group[], size: number, chapters: {title: string, steps: PackingStep[]}[]}} Data
 */

const BEATS_TO_READ = 7;

/**
 * A picture's way into a TFRecord and out again.
 * @param {Data} data
 * @param {import("../common/host.js").Host} host
 */
export function mount(data, host) {
  const steps = data.chapters.flatMap((chapter) => chapter.steps);
  const [code, narration, readout] = [createCodePanel(), createNarration(), createReadout()];
  const chapters = createChapters(data.chapters, (step) => transport.go(step));
  const [before, after] = [picture(t("Written"), data.before), picture(t("Read back"), data.after)];
  /** @type {{span: Span, element: HTMLElement}[]} */
  const runs = [];
  const pointed = rememberPoint(host);
  const groups = data.groups.map(({ title, meaning, spans }) => {
    const elements = spans.map((span) => {
      const number = runs.length;
      const explain = () => {
        setText(readout, span.description);
        pointed.note([number]);
      };
      const listeners = { onpointerenter: explain, onfocus: explain };
      const element = h(
        "span",
        { class: span.kind, role: "img", "aria-label": span.description, tabindex: 0, ...listeners },
        span.hex,
      );
      runs.push({ span, element });
      return element;
    });
    const heading = h("div", {}, h("b", {}, title), " ", meaning);
    return h("div", { class: "group" }, heading, h("code", {}, ...elements));
  });
  const example = h("div", { class: "example" }, h("div", {}, ...groups.slice(2, -1)), legend());
  const record = figure(
    "framed",
    t("One record in the file"),
    t("{size} bytes, in hexadecimal", { size: data.size.toLocaleString("en") }),
    h(
      "div",
      { class: "groups" },
      h("div", { class: "ends" }, ...groups.slice(0, 2)),
      example,
      h("div", { class: "ends" }, ...groups.slice(-1)),
    ),
  );

  /** @param {number} number */
  function draw(number) {
    const step = steps[number];
    for (const { span, element } of runs) element.classList.toggle("lit", span.parts.includes(step.part));
    after.classList.toggle("waiting", step.part !== "picture");
    code.show(step);
    chapters.show(number);
    setText(narration, step.narration);
  }

  setText(readout, runs[pointed.start[0]]?.span.description ?? t("Point at any bytes to see what they mean."));
  const trip = h("div", { class: "trip" }, before, code.element, after);
  const sheet = h("div", { class: "sheet" }, trip, narration, record, readout);
  const transport = createTransport({ last: steps.length - 1, draw, picture: sheet, dwell: () => BEATS_TO_READ }, host);
  host.root.append(h("div", { class: "layout tfrecord" }, transport.element, chapters.element, sheet));
}

function legend() {
  const kinds = { structure: t("tags and lengths"), name: t("feature name"), value: t("feature value") };
  const keys = Object.entries(kinds).map(([kind, words]) => h("span", { class: `${kind} lit` }, words));
  return h("div", { class: "legend" }, h("b", {}, "tf.train.Example"), ...keys);
}

/** @param {string} title @param {Picture} picture */
function picture(title, { url, shape }) {
  return figure("photo", title, bracketed(shape), h("img", { src: url, alt: title }));
}

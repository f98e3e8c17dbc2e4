import { h, setText } from "../common/dom.js";
import { createTransport } from "../common/transport.js";
import { t } from "../common/words.js";
import { createChapters, createCodePanel, createNarration } from "./parts.js";
import { rememberPoint } from "./point.js";
import { createScene } from "./scene.js";

const MOVE_MS = 2600;
const BEATS_TO_READ = 7;

/**
 * The walk-through, from twelve numbers to a batch.
 * @param {{scenes: import("./scene.js").SceneData[]}} data
 * @param {import("../common/host.js").Host} host
 */
export function mount(data, host) {
  const steps = data.scenes.flatMap((scene, part) => scene.steps.map((step) => ({ ...step, part })));
  /** @type {ReturnType<typeof createScene>[]} */
  const scenes = [];
  const [stage, inspector] = [h("div"), h("div")];
  const [code, narration] = [createCodePanel(), createNarration()];
  const chapters = createChapters(data.scenes, (step) => transport.go(step));
  const sheet = h("div", { class: "sheet" }, stage, code.element, narration, inspector);
  const layout = host.root.appendChild(h("div", { class: "layout" }, chapters.element, sheet));
  const pointed = rememberPoint(host);
  let shown = -1;

  /** @param {number} number @param {number} milliseconds */
  function draw(number, milliseconds) {
    const step = steps[number];
    scenes[step.part] ??= createScene(data.scenes[step.part], pointed.note);
    const scene = scenes[step.part];
    if (step.part !== steps[shown]?.part) {
      stage.replaceChildren(scene.stage);
      inspector.replaceChildren(scene.inspector);
    }
    const moves = number > shown && step.sight !== steps[number - 1]?.sight;
    scene.show(step.sight, moves ? milliseconds : 0);
    if (shown < 0 && pointed.start.length && Math.max(...pointed.start) < scene.size) scene.point(pointed.start);
    code.show(step);
    chapters.show(number);
    setText(narration, step.narration);
    shown = number;
  }

  const starts = data.scenes.map((_, part) => steps.findIndex((step) => step.part === part));
  const transport = createTransport(
    {
      last: steps.length - 1,
      draw,
      picture: sheet,
      stops: { label: t("Next part"), steps: starts },
      dwell: () => BEATS_TO_READ,
      moveMs: MOVE_MS,
    },
    host,
  );
  layout.prepend(transport.element);
}

// A live site's host. Like ui/host.py, it only answers a view's link with that link's payload.
import { SHARING } from "../common/address.js";
import { setWords } from "../common/words.js";
import { addressOf, assetOf, currentLink, HOME, preparedFor } from "./address.js";
import { createSigns, drawMenu, drawTitle } from "./frame.js";
import { startPython } from "./python.js";
import { createScreen } from "./screen.js";
import { openShare } from "./share.js";

/** @typedef {import("./types.js").Link} Link */
/** @typedef {import("./types.js").Answer} Answer */

/**
 * @param {import("./types.js").Site} site
 * @param {(address: string) => Promise<import("./screen.js").View>} load
 */
export function mount(site, load) {
  document.querySelector("base")?.setAttribute("href", document.baseURI); // or it would move with the address
  const { embed } = currentLink().query;
  document.body.classList.toggle("embedded", Boolean(embed));
  const browserLanguage = known(navigator.language.split("-")[0]) ?? "en";
  const signs = createSigns();
  const screen = createScreen(({ open, page }) => go({ page: page ?? shown?.link.page, query: open }, "new"));
  /** @type {Parameters<typeof signs.draw>[0]} */
  const state = { python: "starting", waiting: false, reason: "", list: "" };
  /** @type {Record<string, Link["query"]>} Each page opens again as it was left. */
  const left = { [HOME]: { v: "1" } };
  /** @type {{link: Link, answer: Answer} | undefined} */
  let shown;
  /** @type {import("./python.js").Call | undefined} */
  let call;
  /** @type {Promise<unknown>} */
  let turn = Promise.resolve();
  let language = browserLanguage;
  let asked = 0;

  /** @param {string | undefined} code */
  function known(code) {
    return code && Object.hasOwn(site.languages, code) ? code : undefined;
  }

  /** @param {Partial<typeof state>} changes */
  function tell(changes) {
    signs.draw(Object.assign(state, changes, { list: site.languages[language].list }));
  }

  /** Python starts when it is first needed, or else once the first picture has had the network to itself. */
  function python() {
    call ??= startPython(assetOf(site, "worker.js"), signs.progressed, (reason) => tell({ python: "failed", reason }));
    return call;
  }

  /** Working out a page loads its code, so that the first change is as quick as any other. @param {Link} link */
  async function warmUp({ page, query }) {
    await python()("answer", language, page, query).catch(() => {});
    if (state.python === "starting") tell({ python: "ready" });
  }

  /** Return a link's answer, or nothing if a newer link has overtaken it. @param {Link} link @param {number} number */
  function computed({ page, query }, number) {
    tell({ waiting: true });
    const answer = turn.then(() => (number === asked ? python()("answer", language, page, query) : undefined));
    turn = answer.catch(() => {});
    return answer;
  }

  /** @param {Link} link @returns {Promise<Answer | undefined>} */
  async function prepared(link) {
    const number = preparedFor(site, link);
    if (number < 0) return;
    const response = await fetch(assetOf(site, `answers/${number}.${language}.json`)).catch(() => null);
    if (!response?.ok) return;
    const answer = await response.json();
    if (!link.query.step) return answer;
    if (answer.data.start?.step === undefined) return answer.data.why && answer; // the step is an inner view's
    answer.data.start.step = Number(link.query.step);
    return answer;
  }

  /**
   * @param {Link} link
   * @param {"new" | "addressed"} how Whether the address bar has it already.
   * @param {boolean} [inAdvance] Whether a prepared answer will do.
   */
  async function go(link, how, inAdvance = true) {
    const number = ++asked;
    if (link.page !== shown?.link.page && how === "new") remember();
    language = known(link.query.lang) ?? language;
    setWords(site.languages[language].words);
    if (!shown) frame(link.page, "");
    try {
      const early = inAdvance ? await prepared(link) : undefined;
      const answer = early ?? (await computed(link, number));
      const view = answer && (await load(assetOf(site, `views/${answer.view}`)));
      if (number !== asked) return;
      if (how === "new") record(link, answer);
      if (answer.view !== shown?.answer.view) {
        scrollTo(0, 0);
        requestAnimationFrame(() => setTimeout(warmUp, 0, link));
      }
      shown = { link, answer };
      tell({ waiting: false, reason: state.python === "failed" ? state.reason : "" });
      frame(link.page, answer.title);
      const step = screen.draw(view, dataOf(link, answer), language, how === "addressed");
      // The run has no such step, and Python has the words for that.
      if (early?.data.start && link.query.step && step !== Number(link.query.step)) go(link, "addressed", false);
    } catch (error) {
      if (number === asked) await failed(link, how, error);
    }
  }

  /** The picture must match the address, and its controls must match the picture. @param {Link} link @param {string} how @param {unknown} error */
  async function failed(link, how, error) {
    tell({ waiting: false, reason: state.python === "failed" ? state.reason : String(error) });
    if (!shown) warmUp(link);
    if (how === "addressed" && link !== shown?.link) screen.clear();
    else if (shown) {
      const view = await load(assetOf(site, `views/${shown.answer.view}`));
      screen.draw(view, dataOf(shown.link, shown.answer), language, false);
    }
  }

  /** @param {Link} link @param {Answer} answer */
  function dataOf(link, { data }) {
    if (!data.why) return data;
    const inApp =
      site.app && addressOf({ page: link.page, query: { ...(data.link ?? link.query), lang: language } }, site.app);
    return { ...data, inApp, examples: site.languages[language].examples[link.page] ?? {} };
  }

  /** Put an answer's link in the address bar, as a new place for Back unless it is the same. @param {Link} link @param {Answer} answer */
  function record({ page, query: wanted }, { data }) {
    const { lang: _, ...query } = data.link ?? wanted;
    if (language !== browserLanguage || wanted.lang) query.lang = language;
    if (embed) query.embed = embed;
    const here = currentLink();
    const { step, follow, point, ...settings } = here.query;
    if (addressOf({ page, query }) !== addressOf({ page: here.page, query: settings }))
      history.pushState(null, "", addressOf({ page, query }));
  }

  /** Return the link on screen, with its step. */
  function onScreen() {
    dispatchEvent(new Event(SHARING));
    return currentLink();
  }

  function remember() {
    const { page, query } = onScreen();
    const { lang: _, ...kept } = query;
    if (Object.keys(kept).length) left[page] = kept;
  }

  /** @param {string} page @param {string} title */
  function frame(page, title) {
    const other = Object.keys(site.languages).find((code) => code !== language) ?? language;
    const switchLanguage = () => {
      const { page, query } = onScreen();
      history.replaceState(null, "", addressOf({ page, query: { ...query, lang: other } }));
      go(currentLink(), "addressed");
    };
    const atTheDoor = shown?.answer.data.id === "door";
    drawTitle(title, atTheDoor ? "" : site.languages[language].pages[page]);
    document.documentElement.lang = language;
    drawMenu({
      tabs: Object.entries(site.languages[language].pages).map(([page, label]) => [
        label,
        { page, query: (page === currentLink().page && page !== HOME ? {} : left[page]) ?? {} },
      ]),
      current: atTheDoor ? "" : page,
      language: [site.languages[other].name, switchLanguage],
      go: (link) => go(link, "new"),
      share: () => openShare(onScreen(), shown?.answer.data ?? {}, (...given) => python()("share", language, ...given)),
    });
  }

  addEventListener("popstate", () => go(currentLink(), "addressed"));
  go(currentLink(), "addressed");
}

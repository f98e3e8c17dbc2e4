import { SHARING } from "../common/address.js";
import { provideClipboard } from "../common/clipboard.js";
import { h, icon } from "../common/dom.js";
import { t } from "../common/words.js";
import { mendMenu } from "./menu.js";
import { revealWhenDrawn } from "./reveal.js";

/**
 * The Share button. It sends the browser's own address, which alone has the current step and the public host name.
 * @param {unknown} _data
 * @param {import("../common/host.js").Host} host
 */
export function mount(_data, host) {
  const share = () => {
    dispatchEvent(new Event(SHARING));
    host.send?.(location.href);
  };
  // Share is on every page, so what every page needs starts here.
  provideClipboard();
  mendMenu(host.signal);
  silenceEchoes();
  host.root.append(h("button", { class: "button", onclick: share }, icon("share"), t("Share")));
  revealWhenDrawn(host.signal);
}

/** Streamlit tells its host about every rerun. With no host it hears itself, and takes 10 ms to check the senders. */
function silenceEchoes() {
  if (parent !== window || postMessage.name === "unlessEcho") return;
  const post = postMessage;
  window.postMessage = function unlessEcho(/** @type {any[]} */ ...call) {
    if (!call[0]?.stCommVersion) Reflect.apply(post, window, call);
  };
}

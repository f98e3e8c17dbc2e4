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
  host.root.append(h("button", { class: "button", onclick: share }, icon("share"), t("Share")));
  revealWhenDrawn(host.signal);
}

import { t } from "./words.js";

/** A page served over plain HTTP, as from a teacher's laptop, has no clipboard API. Give every copy button one. */
export function provideClipboard() {
  if (!navigator.clipboard) Object.defineProperty(navigator, "clipboard", { value: { writeText } });
}

/** @param {string} text */
async function writeText(text) {
  let copied = false;
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
    copied = true;
  };
  addEventListener("copy", fill, true);
  document.execCommand("copy");
  removeEventListener("copy", fill, true);
  if (!copied) prompt(t("Press Ctrl+C"), text);
}

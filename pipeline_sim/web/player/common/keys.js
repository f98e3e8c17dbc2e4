const TYPING =
  "input:not([type=range], [type=checkbox], [type=radio]), textarea, select, [contenteditable], [role=dialog]";
const USES_ARROWS = "input, [role=slider], [role=tab], [role=radio], [role=listbox], [role=menu], [role=grid], pre";
const USES_SPACE = "button, summary, [type=checkbox], [type=radio], [role=button]";

/**
 * Act on keys pressed anywhere on the page, unless the focused control has its own use for them.
 * A control inside a view claims a key with `preventDefault`.
 * @param {Record<string, (event: KeyboardEvent) => void>} actions By `event.key`, with letters in lower case.
 * @param {AbortSignal} signal
 */
export function onKeys(actions, signal) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const path = event.composedPath().filter((node) => node instanceof Element);
    const within = (/** @type {string} */ selector) => path.some((element) => element.matches(selector));
    // A clicker sends PageUp and PageDown, and must work even after the teacher has edited a setting.
    if (within(event.key.startsWith("Page") ? "textarea, [role=dialog]" : TYPING)) return;
    if (event.key.startsWith("Arrow") && within(USES_ARROWS) && !within(".scrub")) return;
    if (event.key === " " && within(USES_SPACE)) return;
    event.preventDefault();
    action(event);
  };
  document.addEventListener("keydown", listener, { signal });
}

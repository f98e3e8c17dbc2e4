const PHONE = "(max-width: 767px)"; // where Streamlit lays its sidebar over the page

/**
 * A click on the current page's tab would clear its settings, so it does nothing.
 * On a phone the menu hides the page, so it closes once a page or an example has been chosen.
 * @param {AbortSignal} signal
 */
export function mendMenu(signal) {
  /** @param {Event} event */
  function listener(event) {
    const { target } = event;
    if (!(target instanceof Element)) return;
    if (target.closest("a[data-testid$=NavLink][aria-current=page]:not([data-testid^=stPageLink])")) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (!matchMedia(PHONE).matches) return;
    const example =
      target.closest("[role=option]") && document.querySelector("[class*=st-key-preset] [aria-expanded=true]");
    if (!example && !target.closest("[data-testid=stSidebarNavLink]")) return;
    setTimeout(() =>
      /** @type {HTMLElement | null} */ (
        document.querySelector("[data-testid=stSidebarCollapseButton] button")
      )?.click(),
    );
  }
  document.addEventListener("click", listener, { capture: true, signal });
}

const PHONE = "(max-width: 767px)"; // where Streamlit lays its sidebar over the page

/**
 * On a phone the menu hides the page, so close it once a page or an example has been chosen.
 * It lives beside Share, which is on every page.
 * @param {AbortSignal} signal
 */
export function closeMenuAfterChoice(signal) {
  /** @param {Event} event */
  function listener({ target }) {
    if (!(target instanceof Element) || !matchMedia(PHONE).matches) return;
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

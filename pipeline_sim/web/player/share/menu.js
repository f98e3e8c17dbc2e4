const PHONE = "(max-width: 767px)"; // where Streamlit lays its sidebar over the page
const TAB = "a[data-testid$=NavLink]:not([data-testid^=stPageLink])";

/** @type {Map<string, string>} The query with which each page was left. It outlives a change of page. */
const queries = Reflect.get(window, "pipelineSimQueries") ?? new Map();
Reflect.set(window, "pipelineSimQueries", queries);

/**
 * Streamlit's menu clears the link. With this, each page opens again as it was left, and the current page's tab does
 * nothing. On a phone the menu hides the page, so it closes once a page or an example has been chosen.
 * @param {AbortSignal} signal
 */
export function mendMenu(signal) {
  /** @param {MouseEvent} event */
  function listener(event) {
    const { target } = event;
    if (!(target instanceof Element)) return;
    const tab = /** @type {HTMLAnchorElement | null} */ (target.closest(TAB));
    queries.set(location.pathname, location.search);
    if (tab && !event.ctrlKey && !event.metaKey && queries.has(tab.pathname)) {
      event.preventDefault();
      event.stopPropagation();
      if (tab.pathname !== location.pathname) goBackTo(tab.pathname);
    }
    if (!matchMedia(PHONE).matches) return;
    const example =
      target.closest("[role=option]") && document.querySelector("[class*=st-key-preset] [aria-expanded=true]");
    if (!example && !tab) return;
    setTimeout(() =>
      /** @type {HTMLElement | null} */ (
        document.querySelector("[data-testid=stSidebarCollapseButton] button")
      )?.click(),
    );
  }
  document.addEventListener("click", listener, { capture: true, signal });
}

/** Streamlit follows the address when the browser's history moves. @param {string} page */
function goBackTo(page) {
  const query = new URLSearchParams(queries.get(page));
  if (query.has("lang")) query.set("lang", document.documentElement.lang);
  history.pushState({}, "", query.size ? `${page}?${query}` : page);
  dispatchEvent(new PopStateEvent("popstate"));
}

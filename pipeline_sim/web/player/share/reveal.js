/** Show the page once its widgets and views are all there: see ui/page.css. @param {AbortSignal} signal */
export function revealWhenDrawn(signal) {
  if (signal.aborted || "drawn" in document.body.dataset) return;
  const views = [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")];
  const loading =
    document.querySelector("[data-testid=stSkeleton], [data-test-script-state=running]") ||
    views.some((view) => !view.shadowRoot?.querySelector(".view"));
  if (loading) requestAnimationFrame(() => revealWhenDrawn(signal));
  else document.body.dataset.drawn = "";
}

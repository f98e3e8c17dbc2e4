/** The window gets this event just before Share reads the address. */
export const SHARING = "pipeline-sim:sharing";
const ESCAPED = /%(?:2C|28|29|3D)/; // the , ( ) and = of a chain, which people should be able to read
const WRITE_EVERY_MS = 350;

/**
 * Keep one parameter of the address bar up to date, without a rerun.
 * A write takes as long as drawing a step, and browsers limit how often it may be done, so a timer does it. That also
 * repairs the stale value that Streamlit writes back at times.
 * @param {string} name
 * @param {() => string | null} value Null leaves the parameter out.
 * @param {import("./host.js").Host} host
 * @param {"once"} [once] Write it now, and never again.
 */
export function keepInAddress(name, value, host, once) {
  const page = location.pathname;
  const write = () => {
    const url = new URL(location.href);
    const text = value();
    if (
      !host.send ||
      host.signal.aborted ||
      url.pathname !== page ||
      (url.searchParams.get(name) === text && !ESCAPED.test(url.search))
    )
      return;
    if (text === null) url.searchParams.delete(name);
    else url.searchParams.set(name, text);
    history.replaceState(history.state, "", url.href.replace(new RegExp(ESCAPED, "g"), decodeURIComponent));
    // In a host's frame, as on Community Cloud, the address bar follows only this message of Streamlit's.
    if (parent !== window)
      parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search }, "*");
  };
  if (once) return write();
  const timer = setInterval(write, WRITE_EVERY_MS);
  host.signal.addEventListener("abort", () => clearInterval(timer));
  // Catch up at once before anything that may read the address: a click on Share, or leaving for the address bar.
  for (const type of [SHARING, "pointerdown", "keyup", "blur"])
    addEventListener(type, write, { capture: true, signal: host.signal });
}

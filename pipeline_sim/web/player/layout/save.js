/**
 * Press one of Streamlit's download buttons, whose file has just been made.
 * @param {{button: string}} data The button's key.
 * @param {import("../common/host.js").Host} host
 */
export function mount({ button }, { signal }) {
  const timer = setInterval(() => {
    const found = document.querySelector(`.st-key-${button} button`);
    if (!(found instanceof HTMLElement)) return;
    clearInterval(timer);
    found.click();
  }, 50);
  signal.addEventListener("abort", () => clearInterval(timer));
}

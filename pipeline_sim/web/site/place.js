// A static lesson keeps the learner's place after the #: see player/lessons/offline.js. The bar's links take it along.
function keepPlace() {
  const language = /** @type {HTMLAnchorElement} */ (document.querySelector("nav.site > a:last-child"));
  const app = /** @type {HTMLAnchorElement | null} */ (document.querySelector("nav.site span a"));
  language.hash = location.hash;
  if (!app) return;
  const [part, guess, watching] = location.hash.slice(1).split("/");
  const query = new URLSearchParams(app.search);
  for (const [name, text] of Object.entries({ part, guess, watching: watching && "true" }))
    if (text) query.set(name, text);
    else query.delete(name);
  app.search = String(query);
}

addEventListener("hashchange", keepPlace);
if (location.hash) keepPlace();

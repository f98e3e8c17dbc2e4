// What this browser has finished. It is a stored format: see docs/writing-lessons.md. It never goes to the server.

const KEY = "pipeline-sim.lessons";
const VERSION = 1;
export const CHALLENGE = "challenge";

/** @typedef {Map<string, string[]>} Progress The finished parts of each lesson, by its name. */

// Where the browser refuses to store anything, progress still lasts as long as the page does.
const page = /** @type {{unsavedLessons?: string}} */ (globalThis);

/** @returns {Progress} Whatever can be made of what is stored. */
export function loadProgress() {
  try {
    const { version, done } = JSON.parse(page.unsavedLessons ?? localStorage.getItem(KEY) ?? "");
    return new Map(version === VERSION ? Object.entries(done).filter(([, parts]) => Array.isArray(parts)) : []);
  } catch {
    return new Map();
  }
}

/** @param {Progress} progress */
export function saveProgress(progress) {
  const text = JSON.stringify({ version: VERSION, done: Object.fromEntries(progress) });
  try {
    localStorage.setItem(KEY, text);
    delete page.unsavedLessons;
  } catch {
    page.unsavedLessons = text;
  }
}

/** @param {string} lesson @param {string} part */
export function finish(lesson, part) {
  const progress = loadProgress();
  saveProgress(progress.set(lesson, [...new Set(progress.get(lesson)).add(part)]));
}

export function canStore() {
  try {
    localStorage.setItem(`${KEY}.probe`, "");
    localStorage.removeItem(`${KEY}.probe`);
    return true;
  } catch {
    return false;
  }
}

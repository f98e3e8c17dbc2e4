// What this browser has finished. It is a stored format: see docs/writing-lessons.md. It never goes to the server.

const KEY = "pipeline-sim.lessons";
const VERSION = 1;
export const CHALLENGE = "challenge";

/**
 * @typedef {object} Progress
 * @property {Map<string, string[]>} done Each lesson's finished parts.
 * @property {Map<string, Record<string, string>>} solved The changes that solved each lesson's challenge, as a link spells them.
 * @property {string[]} homework The lessons of the latest homework link.
 */

// Where the browser refuses to store anything, progress still lasts as long as the page does.
const page = /** @type {{unsavedLessons?: string}} */ (globalThis);

/** @returns {Progress} */
export function noProgress() {
  return { done: new Map(), solved: new Map(), homework: [] };
}

/** @returns {Progress} Whatever can be made of what is stored. */
export function loadProgress() {
  try {
    const { version, done, solved, homework } = JSON.parse(page.unsavedLessons ?? localStorage.getItem(KEY) ?? "");
    if (version !== VERSION) return noProgress();
    return {
      done: new Map(Object.entries(done).filter(([, parts]) => Array.isArray(parts))),
      solved: new Map(Object.entries(solved ?? {}).filter(([, changes]) => changes?.constructor === Object)),
      homework: Array.isArray(homework) ? homework : [],
    };
  } catch {
    return noProgress();
  }
}

/** @param {Progress} progress */
export function saveProgress({ done, solved, homework }) {
  const stored = { version: VERSION, done: Object.fromEntries(done), solved: Object.fromEntries(solved), homework };
  const text = JSON.stringify(stored);
  try {
    localStorage.setItem(KEY, text);
    delete page.unsavedLessons;
  } catch {
    page.unsavedLessons = text;
  }
}

/** @param {string} lesson @param {string} part @param {Record<string, string>} [changes] Those that solved a challenge. */
export function finish(lesson, part, changes) {
  const progress = loadProgress();
  progress.done.set(lesson, [...new Set(progress.done.get(lesson)).add(part)]);
  if (changes) progress.solved.set(lesson, changes);
  saveProgress(progress);
}

/** Only the link names the homework, and the link is gone once the student opens another page. @param {string[]} homework */
export function rememberHomework(homework) {
  if (homework.length) saveProgress({ ...loadProgress(), homework });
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

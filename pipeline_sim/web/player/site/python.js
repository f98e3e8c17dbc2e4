// The page's side of worker.js.

/** @typedef {(name: string, language: string, ...given: unknown[]) => Promise<any>} Call */

/**
 * Start Python, and return the function that calls it. Calls are answered in order, and may be made at once.
 * @param {string} address The worker's.
 * @param {(share: number) => void} progressed
 * @param {(reason: string) => void} failed Python can't start. Every call then fails too.
 * @returns {Call}
 */
export function startPython(address, progressed, failed) {
  /** @type {{resolve: (value: unknown) => void, reject: (error: Error) => void}[]} */
  const waiting = [];
  /** @type {Worker} */
  let worker;
  let failure = "";

  /** @param {string} reason */
  function fail(reason) {
    failure = reason;
    failed(reason);
    for (const { reject } of waiting.splice(0)) reject(new Error(reason));
  }

  try {
    worker = new Worker(address, { type: "module" });
    worker.addEventListener("error", ({ message }) => fail(message || "worker.js could not be loaded"));
    worker.addEventListener("message", ({ data }) => {
      if (data.failure) fail(data.failure);
      else if (data.progress) progressed(data.progress);
      else if (data.error) waiting.shift()?.reject(new Error(data.error));
      else waiting.shift()?.resolve(JSON.parse(data.json));
    });
  } catch (error) {
    fail(String(error));
  }

  return (...call) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(new Error(failure));
      waiting.push({ resolve, reject });
      worker.postMessage(JSON.stringify(call));
    });
}

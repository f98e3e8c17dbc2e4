// Runs the project's own Python, off the page's thread: see web/site/host.py and web/site/python_files.py.

const PACKAGES = "/home/pyodide";
const OWN_LESSONS = `${PACKAGES}/own_lessons`;

/** The query names the build, so that a cache never mixes two. @param {string} name */
const addressOf = (name) => new URL(name + location.search, location.href).href;

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(addressOf(name));
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  return response;
}

/** Pyodide asks for its program unpacked, and would wait for ever for one that this browser can't run. */
async function provideProgram() {
  const packed = await fetched("pyodide.asm.wasm.gzip");
  const program = await new Response(packed.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  if (!WebAssembly.validate(program)) throw new Error("This browser's WebAssembly is too old.");
  const [plainFetch, headers] = [fetch, { "Content-Type": "application/wasm" }];
  globalThis.fetch = async (address, options) =>
    String(address).endsWith("pyodide.asm.wasm") ? new Response(program, { headers }) : plainFetch(address, options);
}

async function startPyodide() {
  const [{ loadPyodide }, { default: createPyodideModule }, lockFileContents, library] = await Promise.all([
    import(addressOf("pyodide.js")),
    import(addressOf("pyodide.asm.js")),
    fetched("pyodide-lock.json").then((response) => response.text()),
    fetched("python_stdlib.zip").then((response) => response.blob()),
    provideProgram(),
  ]);
  postMessage({ progress: 0.4 });
  const [indexURL, stdLibURL] = [new URL(".", location.href).href, URL.createObjectURL(library)];
  return loadPyodide({ indexURL, stdLibURL, createPyodideModule, lockFileContents });
}

async function start() {
  const archives = ["packages.zip", "project.zip"].map(async (name) => (await fetched(name)).arrayBuffer());
  const [pyodide, ...contents] = await Promise.all([startPyodide(), ...archives]);
  Reflect.set(globalThis, "pyodide", pyodide); // for the console, and for tests
  postMessage({ progress: 0.7 });
  for (const content of contents) pyodide.unpackArchive(content, "zip", { extractDir: PACKAGES });
  if (pyodide.FS.analyzePath(OWN_LESSONS).exists)
    pyodide.pyimport("os").environ.set("PIPELINE_SIM_LESSONS", OWN_LESSONS);
  return pyodide.pyimport("pipeline_sim.web.site.host").start();
}

/** A traceback's last line names the cause. @param {unknown} error */
function reason(error) {
  console.error(error);
  return String(error).trim().split("\n").at(-1);
}

const started = start();
started.catch((error) => postMessage({ failure: reason(error) }));

addEventListener("message", async ({ data }) => {
  const reply = await started.catch(() => null);
  try {
    if (reply) postMessage({ json: reply(data) });
  } catch (error) {
    postMessage({ error: reason(error) });
  }
});

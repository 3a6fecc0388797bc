// Runs knnlib's Checker under Pyodide in a Web Worker, which the page can terminate.

const RUNTIME_URL = new URL("../python/", import.meta.url);

async function fetchOrThrow(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url} returned HTTP status ${response.status}`);
  return response;
}

// Pyodide has no progress callback, so wrap fetch to count the bytes that this worker receives.
function reportDownloadProgress(totalBytes) {
  const originalFetch = fetch;
  let receivedBytes = 0;
  const countChunk = (chunk) => {
    receivedBytes += chunk.length;
    postMessage({ downloadedFraction: Math.min(receivedBytes / totalBytes, 1) });
  };
  globalThis.fetch = async (...request) => {
    const response = await originalFetch(...request);
    // The caller of fetch reports errors when it reads the original response.
    response.clone().body.pipeTo(new WritableStream({ write: countChunk })).catch(() => {});
    return response;
  };
}

async function initializeChecker({ set, checksUrl }) {
  const checks = await (await fetchOrThrow(checksUrl)).text();
  const manifestUrl = new URL("manifest.json", RUNTIME_URL);
  const manifest = await (await fetchOrThrow(manifestUrl, { cache: "no-cache" })).json();
  const { loadPyodide } = await import(new URL("pyodide.mjs", RUNTIME_URL).href);
  reportDownloadProgress(manifest.bytes);
  const fetchPackage = async (name) =>
    (await fetchOrThrow(new URL(name, RUNTIME_URL))).arrayBuffer();
  const [pyodide, ...packages] = await Promise.all([
    loadPyodide({ indexURL: RUNTIME_URL.href }),
    ...manifest.packages.map(fetchPackage),
  ]);
  const extractDir = pyodide.pyimport("sysconfig").get_path("purelib");
  for (const archive of packages) pyodide.unpackArchive(archive, "zip", { extractDir });
  const checker = pyodide.pyimport("knnlib.checking").Checker(set, checks);
  const { dumps } = pyodide.pyimport("json");
  postMessage({ ready: true });
  return ({ exercise, code, starter }) =>
    JSON.parse(dumps(checker.attempt(exercise, code, starter)));
}

let checkerPromise;
onmessage = async ({ data }) => {
  try {
    checkerPromise ??= initializeChecker(data);
    const checkAnswer = await checkerPromise;
    postMessage({ result: checkAnswer(data) });
  } catch (error) {
    postMessage({ error: String(error.message ?? error).trim().split("\n").at(-1) });
  }
};

// Some download errors cause an unhandled rejection in Pyodide, and loadPyodide never settles.
onunhandledrejection = ({ reason }) => postMessage({ error: String(reason) });

// Fetches a file or a part of one, and says in plain words what went wrong.

/** A connection that has been silent for this long has dropped. */
const SILENCE_MS = 30_000;

/**
 * @typedef {object} DownloadOptions
 * @property {string} [range] A Range header.
 * @property {AbortSignal} [signal]
 * @property {(done: number, total: number) => void} [onProgress] In bytes, for a whole file. `total` is 0 if not known.
 */

/** @param {Response} response */
function refusal(response) {
  if (response.status === 404) return "the server has no such file (404)";
  if (response.status === 416) return "the file is empty, or shorter than it was (416)";
  return `the server refused it (${response.status})`;
}

/**
 * @param {URL} url
 * @param {DownloadOptions} options
 * @returns {Promise<{response: Response, bytes: Uint8Array<ArrayBuffer>}>}
 */
export async function download(url, { range, signal, onProgress }) {
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  let timer = setTimeout(stop, SILENCE_MS);
  signal?.addEventListener("abort", stop);
  let cause = url.origin === location.origin
    ? "the server could not be reached"
    : "the server could not be reached, or does not let other sites read it (CORS)";
  try {
    // A browser's cache lets only one request for a file through at a time.
    const partial = range ? { headers: { Range: range }, cache: /** @type {const} */ ("no-store") } : {};
    const response = await fetch(url, { ...partial, signal: stopper.signal });
    cause = response.ok ? "the connection was lost" : refusal(response);
    if (!response.ok) throw new Error(cause);
    const total = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
    const pieces = [];
    let done = 0;
    for (const reader = response.body?.getReader(); reader;) {
      const { value } = await reader.read();
      if (!value) break;
      clearTimeout(timer);
      timer = setTimeout(stop, SILENCE_MS);
      pieces.push(value);
      done += value.length;
      if (response.status === 200) onProgress?.(done, total >= done ? total : 0);
    }
    cause = "it is too large for this device";
    const bytes = new Uint8Array(done);
    pieces.reduce((offset, piece) => (bytes.set(piece, offset), offset + piece.length), 0);
    return { response, bytes };
  } catch (error) {
    throw new Error(cause, { cause: error });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

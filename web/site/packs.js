// Where the bytes of a pack come from: a file on this device, or a host.
import { download } from "./download.js";

/**
 * @typedef {object} Piece
 * @property {Uint8Array} bytes What was asked for, up to the pack's end; or the whole pack.
 * @property {number} packSize
 *
 * @typedef {(offset: number, size: number, signal: AbortSignal) => Promise<Piece>} PackReader
 */

/**
 * @param {File} file
 * @returns {PackReader}
 */
export function readerOfFile(file) {
  return async (offset, size) => {
    if (!file.size) throw new Error("the file is empty");
    try {
      return { bytes: new Uint8Array(await file.slice(offset, offset + size).arrayBuffer()), packSize: file.size };
    } catch (error) {
      throw new Error("the file could not be read; has it moved or changed?", { cause: error });
    }
  };
}

/**
 * @param {string} address
 * @param {(done: number, total: number) => void} onProgress Called if the host sends the pack whole.
 * @returns {PackReader}
 */
export function readerOfAddress(address, onProgress) {
  let url;
  try {
    url = new URL(address, location.href);
  } catch (error) {
    throw new Error("that is not an address", { cause: error });
  }
  if (url.protocol !== "http:" && url.protocol !== "https:") throw new Error("a pack's address starts with http or https");
  /** @type {string | undefined} */
  let firstVersion;

  return async (offset, size, signal) => {
    let { response, bytes } = await download(url, { range: `bytes=${offset}-${offset + size - 1}`, signal, onProgress });
    const range = /^bytes (\d+)-\d+\/(\d+)$/.exec(response.headers.get("Content-Range") ?? "");
    // Another site's host may serve ranges, yet hide the header that gives the pack's size.
    if (response.status === 206 && !range) ({ response, bytes } = await download(url, { signal, onProgress }));
    const isPart = response.status === 206 && range;
    const packSize = isPart ? Number(range[2]) : bytes.length;
    if (!packSize) throw new Error("the file is empty");
    if (isPart && (Number(range[1]) !== offset || bytes.length !== Math.min(size, packSize - offset)))
      throw new Error("the server sent another part than was asked for");
    // Pieces of two bakes would not fit together.
    const version = `${packSize} ${response.headers.get("Last-Modified")}`;
    if (version !== (firstVersion ??= version)) throw new Error("the pack has changed on the server; load the page again");
    return { bytes, packSize };
  };
}

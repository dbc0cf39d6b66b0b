// Fetches and starts the WebAssembly.
import { download, messageOf } from "./download.js";

/** Why this browser cannot run the scenes, or "" if it may. */
export function lack() {
  if (typeof WebAssembly !== "object") return "This browser has no WebAssembly, which the scenes need.";
  if (typeof DecompressionStream !== "function") return "This browser is too old for the scenes. Try a newer one.";
  return "";
}

let tries = 0;

/** @returns {Promise<typeof import("./vast.js")>} */
function importGlue() {
  // A browser remembers that an import failed, so each later try has another address.
  return import(tries++ ? `./vast.js?try=${tries}` : "./vast.js");
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function unpack(bytes) {
  // A host may call the file an encoding, and then the browser has unpacked it already.
  if (bytes[0] !== 0x1f) return bytes;
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * @param {(done: number, total: number) => void} onProgress
 * @returns {Promise<import("./vast.js").Engine>}
 */
export async function loadEngine(onProgress) {
  try {
    const [{ default: createEngine }, program] = await Promise.all([
      importGlue(),
      download(new URL("vast.wasm.gz", import.meta.url), { onProgress })
        .then(({ bytes }) => unpack(bytes))
        .then((code) => WebAssembly.compile(code)),
    ]);
    return await new Promise((resolve, reject) => {
      createEngine({
        instantiateWasm(imports, receive) {
          WebAssembly.instantiate(program, imports).then(receive).catch(reject);
          return {};
        },
        // These are the program's notices. The page itself shows what has failed.
        printErr: (line) => console.info(line),
      }).then(resolve, reject);
    });
  } catch (error) {
    throw new Error(`The viewer could not be loaded: ${messageOf(error)}`, { cause: error });
  }
}

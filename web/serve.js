// node serve.js FOLDER [PORT]: serves a folder to this machine alone, as a static host with ranges does.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8", ".webp": "image/webp",
};

/**
 * @param {string} folder
 * @param {string} path As the request has it.
 */
async function find(folder, path) {
  try {
    // Joining it to the root first drops any ".." that would lead out.
    const file = join(folder, join("/", decodeURIComponent(path)), path.endsWith("/") ? "index.html" : "");
    const status = await stat(file);
    return status.isFile() ? { file, size: status.size, modified: status.mtime.toUTCString() } : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Answers with the file at `path` under `folder`.
 * @param {string} folder
 * @param {string} path
 * @param {string | undefined} range The request's Range header.
 * @param {import("node:http").ServerResponse} response
 * @returns {Promise<number>} The bytes of the body.
 */
export async function sendFile(folder, path, range, response) {
  const found = await find(folder, path);
  const part = /^bytes=(\d+)-(\d*)$/.exec(range ?? "");
  const start = Number(part?.[1] ?? 0);
  const end = Math.min(part?.[2] ? Number(part[2]) + 1 : Infinity, found?.size ?? 0);
  if (!found || (part && start >= end)) {
    response.writeHead(found ? 416 : 404).end();
    return 0;
  }
  response.writeHead(part ? 206 : 200, {
    "Content-Type": TYPES[extname(found.file)] ?? "application/octet-stream",
    "Content-Length": end - start,
    "Last-Modified": found.modified,
    "Cache-Control": "no-cache",
    ...(part && { "Content-Range": `bytes ${start}-${end - 1}/${found.size}` }),
  });
  if (start === end) response.end();
  // A browser drops a request that it no longer needs.
  else pipeline(createReadStream(found.file, { start, end: end - 1 }), response).catch(() => response.destroy());
  return end - start;
}

if (resolve(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const [folder, port = "8000"] = process.argv.slice(2);
  createServer((request, response) => sendFile(folder, (request.url ?? "").split("?")[0], request.headers.range, response))
    .on("error", (error) => {
      console.error(`serve: ${error.message}; name another port with PORT=N`);
      process.exitCode = 1;
    })
    .listen(Number(port), "127.0.0.1", () => console.error(`serve: http://localhost:${port}/ until Ctrl-C`));
}

// A host for the site, Chromium to visit it, and the native program to compare with.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { sendFile } from "../../web/serve.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = join(ROOT, "build/web");
const SCREENSHOTS = join(ROOT, "build/web-screenshots");
/** Only a hang reaches it. */
const PATIENCE_MS = 300_000;

export const SCENES = ["forest", "galaxy", "runner", "station", "tunnel", "voyage"];
const PHONE = { isMobile: true, hasTouch: true, deviceScaleFactor: 1 };
/** They are small, since every pixel is drawn in software. */
export const DEVICES = {
  desktop: { viewport: { width: 800, height: 450 } },
  small: { viewport: { width: 320, height: 180 } },
  upright: { ...PHONE, viewport: { width: 360, height: 720 } },
  sideways: { ...PHONE, viewport: { width: 720, height: 360 } },
};

/** The host serves it as /packs/. */
export const scratch = mkdtempSync(join(tmpdir(), "vast-web-"));
mkdirSync(SCREENSHOTS, { recursive: true });

/**
 * Runs the native program in the scratch folder.
 * @param {string} words
 * @returns {Record<string, any>} What it printed with --json.
 */
export function vast(words) {
  const printed = execFileSync(join(ROOT, "build/gcc/vast"), words.split(" "), { cwd: scratch, stdio: "pipe" });
  return words.includes("--json") ? JSON.parse(printed.toString()) : {};
}

/**
 * Serves the site under a path, with no special headers.
 * @typedef {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse) => boolean} Meddler
 */
export class Host {
  /** The bytes sent for each path. @type {Map<string, number>} */
  sent = new Map();
  /** It sees each request first, and returns true if it has dealt with it. @type {Meddler} */
  meddle = () => false;
  origin = "";
  #server = createServer(async (request, response) => {
    if (this.meddle(request, response)) return;
    const path = (request.url ?? "").split("?")[0];
    const [, start, rest] = /^(\/some\/where|\/packs)(\/.*)$/.exec(path) ?? [];
    if (!start) return void response.writeHead(404).end();
    const size = await sendFile(start === "/packs" ? scratch : SITE, rest, request.headers.range, response);
    this.sent.set(path, (this.sent.get(path) ?? 0) + size);
  });

  /** @param {import("node:test").TestContext} t It serves until this test ends. */
  static async start(t) {
    const host = new Host();
    await new Promise((resolve) => host.#server.listen(0, "127.0.0.1", () => resolve(undefined)));
    host.origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (host.#server.address()).port}`;
    t.after(() => {
      host.#server.closeAllConnections();
      host.#server.close();
    });
    return host;
  }
}

const browser = await chromium.launch({
  executablePath: process.env.VAST_CHROMIUM ??
    process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync),
  // Mesa's llvmpipe is several times as fast as Chromium's own software, and through EGL it needs no display.
  args: ["--use-angle=gl-egl", "--enable-gpu", "--ignore-gpu-blocklist", "--autoplay-policy=document-user-activation-required"],
  env: { ...process.env, EGL_PLATFORM: "surfaceless", LIBGL_ALWAYS_SOFTWARE: "1" },
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** One tab. The test fails if its console has an error or a warning that it has not allowed. */
export class Visit {
  /** @type {RegExp[]} */
  allowed = [];

  /**
   * @param {Host} host
   * @param {import("playwright-core").Page} page
   * @param {import("playwright-core").CDPSession} devtools
   */
  constructor(host, page, devtools) {
    this.host = host;
    this.page = page;
    this.devtools = devtools;
  }

  /**
   * @param {import("node:test").TestContext} t
   * @param {import("playwright-core").BrowserContextOptions} device
   */
  static async start(t, device) {
    const context = await browser.newContext(device);
    // Hooks run in this order, so the page closes before its host, and no late request is refused.
    t.after(() => context.close());
    const host = await Host.start(t);
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const visit = new Visit(host, page, await context.newCDPSession(page));
    /** @type {string[]} */
    const complaints = [];
    page.on("console", (line) => ["error", "warning"].includes(line.type()) && complaints.push(line.text()));
    page.on("pageerror", (error) => complaints.push(String(error)));
    t.after(() => {
      assert.deepEqual(complaints.filter((text) => !visit.allowed.some((pattern) => pattern.test(text))), []);
    });
    return visit;
  }

  /** @param {string} query */
  async open(query) {
    await this.page.goto(`${this.host.origin}/some/where/${query}`);
  }

  /** @param {string} query */
  async play(query) {
    await this.open(query);
    await this.frames(1);
  }

  frameCount() {
    return this.page.evaluate(() => Number(document.body.dataset.frames));
  }

  /** @param {number} count Waits for so many more to be drawn. */
  async frames(count) {
    await this.page.waitForFunction(
      (goal) => Number(document.body.dataset.frames) >= goal || document.body.dataset.state === "failed",
      (await this.frameCount()) + count);
    assert.equal(await this.#failure(), "");
  }

  #failure() {
    return this.page.evaluate(() =>
      (document.body.dataset.state === "failed" && document.getElementById("failure")?.textContent) || "");
  }

  /** Waits for the page to give up, and returns what it shows. */
  async failure() {
    await this.page.waitForSelector("body:is([data-state=failed], [data-state=playing])", { state: "attached" });
    assert.ok(await this.page.isVisible("#failure"), "it played");
    return this.#failure();
  }

  /** @returns {Promise<Record<string, any>>} It has no scene's figures unless one is playing. */
  reportNow() {
    return this.page.evaluate("vast.report()");
  }

  /** It waits out a change of quality, which a fast machine may make at any time. */
  async report() {
    for (;;) {
      const report = await this.reportNow();
      if (report.scene) return report;
      await this.frames(1);
    }
  }

  /**
   * Lets frames go by until the report passes. The limit is in the scene's time, so a slow machine only waits longer.
   * @param {(report: Record<string, any>) => unknown} passes
   * @param {number} [mostSeconds]
   */
  async until(passes, mostSeconds = 20) {
    const { ticks } = await this.report();
    for (;;) {
      const report = await this.report();
      if (passes(report)) return report;
      assert.ok(!(report.ticks > ticks + 120 * mostSeconds), `it never came to ${passes}: ${JSON.stringify(report)}`);
      await this.frames(1);
    }
  }

  /**
   * @param {"touchStart" | "touchMove" | "touchEnd"} type
   * @param {[number, number][]} fingers All that are down, in points.
   */
  async touch(type, ...fingers) {
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    await this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  }

  /**
   * @param {string} label Of a touch control.
   * @returns {Promise<[number, number]>}
   */
  async middleOf(label) {
    const { x, y } = (await this.report()).touch_controls[label];
    return [x, y];
  }

  /**
   * @param {string} [name] It is kept under this, for a person to look at.
   * @param {string} [style]
   */
  async picture(name, style) {
    const file = await this.page.screenshot({ style });
    if (name) writeFileSync(join(SCREENSHOTS, `${name}.png`), file);
    return PNG.sync.read(file);
  }

  /** @param {string} [name] The same, without the page's own buttons and remarks. */
  canvasPicture(name) {
    return this.picture(name, "#corner, #toast { opacity: 0 }");
  }
}

/**
 * At five bits a channel, so that dither does not count.
 * @param {PNG} picture
 */
export function coloursIn({ data }) {
  const colours = new Set();
  for (let i = 0; i < data.length; i += 4) colours.add(data.readUInt32BE(i) & 0xf8f8f800);
  return colours.size;
}

/**
 * The share of pixels that differ by more than 16 of 255 in some channel.
 * @param {PNG} one
 * @param {PNG} other
 */
export function shareDiffering(one, other) {
  assert.deepEqual([one.width, one.height], [other.width, other.height]);
  let differing = 0;
  for (let i = 0; i < one.data.length; i += 4)
    differing += Number([0, 1, 2].some((channel) => Math.abs(one.data[i + channel] - other.data[i + channel]) > 16));
  return differing / (one.width * one.height);
}

// Runs a scene or a pack on the canvas, one step for each of the browser's frames.
import { messageOf } from "./download.js";
import { element, part } from "./elements.js";
import { loadEngine } from "./engine.js";
import { keepScreenOn, listen, pollPads } from "./input.js";
import { showFailure, showProgress, showRemark, showState, showTitle } from "./overlay.js";
import { readerOfAddress, readerOfFile } from "./packs.js";
import { Speaker } from "./sound.js";

/**
 * @typedef {import("./vast.js").Engine} Engine
 *
 * @typedef {object} Show What to run.
 * @property {string} name A scene's, or one for the pack.
 * @property {File | string} [pack] A file or an address.
 * @property {number} time_s
 * @property {string} quality Empty: it follows the frame time.
 * @property {boolean} hud
 * @property {boolean} paused
 */

/** As `page_outcome`. */
const LOADING = 0, DRAWN = 2, CHANGED = 3, FAILED = 4;
/** The share of the progress bar that fetching takes. */
const FETCHING = 0.4;
const MOST_PX_PER_POINT = 3;

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

export class Stage {
  speaker = new Speaker();
  /** @type {Show | undefined} */
  show;
  /** Called when the scene's own menu has chosen another. @type {(scene: string) => void} */
  onChange = () => {};

  #canvas = element("canvas", HTMLCanvasElement);
  #gl;
  /** @type {Promise<Engine> | undefined} */
  #loadingEngine;
  /** @type {Engine | undefined} */
  #engine;
  /** @type {import("./packs.js").PackReader | undefined} */
  #readPack;
  /** Ends all that the show has in flight. */
  #stopper = new AbortController();
  #contextHandle = 0;
  #frameRequest = 0;
  #frames = 0;
  #isRunning = false;
  #isPlaying = false;
  #isFetchingWhole = false;
  #isResized = true;
  #hasCrashed = false;

  /** @param {WebGL2RenderingContext} gl Of the canvas. */
  constructor(gl) {
    this.#gl = gl;
    listen(this.#canvas, () => (this.#isPlaying ? this.#engine : undefined));
    new ResizeObserver(() => (this.#isResized = true)).observe(part("safe"));
    addEventListener("resize", () => (this.#isResized = true));
    screen.orientation?.addEventListener("change", () => (this.#isResized = true));
    document.addEventListener("visibilitychange", () => this.#wakeOrRest());
    this.#canvas.addEventListener("webglcontextlost", (event) => {
      // Without this it is never restored.
      event.preventDefault();
      this.#guard(() => this.#dropContext());
      this.#wakeOrRest();
    });
    this.#canvas.addEventListener("webglcontextrestored", () => this.#wakeOrRest());
  }

  /** Starts to fetch the engine, if that has not begun. */
  prepare() {
    return (this.#loadingEngine ??= loadEngine((done, total) => this.#showFetching("the viewer", done, total)).catch(
      (/** @type {unknown} */ error) => {
        this.#loadingEngine = undefined;
        throw error;
      }));
  }

  /** @param {Show} show */
  async start(show) {
    // Nothing can be trusted of an engine that was cut off in the middle of a call.
    if (this.#hasCrashed) return location.reload();
    this.stop();
    const { signal } = (this.#stopper = new AbortController());
    this.show = show;
    showTitle(show.name, !!show.pack);
    showProgress(0, "Loading");
    showState("loading");
    try {
      this.#readPack = this.#readerOf(show.pack);
      const engine = (this.#engine = await this.prepare());
      if (signal.aborted) return;
      if (matchMedia("(pointer: coarse)").matches) engine._page_expect_touch();
      engine.ccall("page_start", null, ["string", "boolean", "number", "string", "boolean"],
        [show.name, !!show.pack, show.time_s, show.quality, show.hud]);
    } catch (error) {
      if (!signal.aborted) showFailure(messageOf(error));
      return;
    }
    this.#isRunning = true;
    showProgress(FETCHING, "Making the scene");
    this.#wakeOrRest();
  }

  stop() {
    this.#stopper.abort();
    this.#isRunning = this.#isPlaying = this.#isFetchingWhole = false;
    cancelAnimationFrame(this.#frameRequest);
    this.speaker.silence();
    keepScreenOn(false);
    this.#guard(() => this.#engine?._page_stop());
  }

  /** Lets a show that began paused go on. */
  unpause() {
    if (!this.#isPlaying || !this.show?.paused) return;
    this.show.paused = false;
    this.#engine?._page_pause(false);
  }

  /** The figures of the running scene, as `vast sim --json` gives them, and those of the page. */
  report() {
    const engine = this.#engine;
    return engine && { ...JSON.parse(engine.ccall("page_report", "string")), wasm_bytes: engine.HEAPU8.length };
  }

  /** @param {Show["pack"]} pack */
  #readerOf(pack) {
    if (typeof pack !== "string") return pack && readerOfFile(pack);
    return readerOfAddress(pack, (done, total) => {
      this.#isFetchingWhole = true;
      this.#showFetching("the pack", done, total);
    });
  }

  /**
   * @param {string} what
   * @param {number} done
   * @param {number} total
   */
  #showFetching(what, done, total) {
    showProgress(total ? (FETCHING * done) / total : 0,
      `Fetching ${what}: ${megabytes(done)}${total ? ` of ${megabytes(total)}` : ""}`);
  }

  /** @param {() => void} call Into the engine. */
  #guard(call) {
    if (this.#hasCrashed) return;
    try {
      call();
    } catch (error) {
      this.#hasCrashed = true;
      this.stop();
      console.error(error);
      showFailure("The viewer has stopped, perhaps for lack of memory.");
    }
  }

  #dropContext() {
    if (!this.#contextHandle) return;
    this.#engine?._page_lose_context();
    this.#engine?.GL.deleteContext(this.#contextHandle);
    this.#contextHandle = 0;
  }

  /** Nothing runs in a hidden tab, or while the context is lost. */
  #wakeOrRest() {
    const engine = this.#engine;
    cancelAnimationFrame(this.#frameRequest);
    if (document.hidden) this.speaker.suspend();
    else this.speaker.resume();
    if (!engine || !this.#isRunning) return;
    keepScreenOn(!document.hidden);
    const isLost = this.#gl.isContextLost();
    engine._page_release_all();
    engine._page_pause(!!this.show?.paused);
    if (isLost) {
      this.speaker.silence();
      showRemark("The graphics were reset. Waiting for the browser to bring them back.");
    } else if (!document.hidden) {
      this.#requestFrame(engine);
    }
  }

  /** @param {Engine} engine */
  #requestFrame(engine) {
    this.#frameRequest = requestAnimationFrame((now_ms) => this.#guard(() => this.#step(engine, now_ms / 1000)));
  }

  /** @param {Engine} engine */
  #fitCanvas(engine) {
    const canvas = this.#canvas;
    const whole = canvas.getBoundingClientRect(), safe = part("safe").getBoundingClientRect();
    const corner = part("corner").getBoundingClientRect();
    const scale = Math.min(devicePixelRatio, MOST_PX_PER_POINT);
    const width = Math.max(Math.round(whole.width * scale), 1), height = Math.max(Math.round(whole.height * scale), 1);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    // A browser may give less than was asked for.
    const { drawingBufferWidth, drawingBufferHeight } = this.#gl;
    engine._page_screen(drawingBufferWidth, drawingBufferHeight, drawingBufferWidth / Math.max(whole.width, 1),
      safe.left, safe.top, whole.right - safe.right, whole.bottom - safe.bottom, corner.width, corner.height);
    this.#isResized = false;
  }

  /**
   * @param {Engine} engine
   * @param {number} now_s
   */
  #step(engine, now_s) {
    // The event that says so is still to come.
    if (this.#gl.isContextLost()) return;
    if (!this.#contextHandle) {
      this.#contextHandle = engine.GL.registerContext(this.#gl, { majorVersion: 2, enableExtensionsByDefault: false });
      engine.GL.makeContextCurrent(this.#contextHandle);
      this.#isResized = true;
    }
    if (this.#isResized) this.#fitCanvas(engine);
    if (this.#isPlaying) pollPads(engine);
    const outcome = engine._page_step(now_s);
    if (this.#gl.isContextLost()) return;
    if (outcome === FAILED) {
      const message = engine.ccall("page_message", "string");
      this.stop();
      return showFailure(message);
    }
    this.#fetchRanges(engine);
    if (outcome === CHANGED) this.#followMenu(engine);
    else if (outcome === LOADING) this.#showLoading(engine);
    else this.#play(engine, outcome === DRAWN);
    this.#requestFrame(engine);
  }

  /** @param {Engine} engine */
  #followMenu(engine) {
    const name = engine.ccall("page_target", "string");
    this.#stopper.abort();
    this.#stopper = new AbortController();
    this.show &&= { ...this.show, name, pack: undefined, time_s: 0 };
    this.speaker.silence();
    showTitle(name, false);
    this.#showLoading(engine);
    this.onChange(name);
  }

  /** @param {Engine} engine */
  #showLoading(engine) {
    if (this.#isPlaying) engine._page_release_all();
    this.#isPlaying = false;
    showState("loading");
    if (!this.#isFetchingWhole)
      showProgress(FETCHING + (1 - FETCHING) * engine._page_progress(), this.show?.pack ? "Reading the pack" : "Making the scene");
  }

  /**
   * @param {Engine} engine
   * @param {boolean} isDrawn A scene with a frame rate of its own leaves out some of the browser's frames.
   */
  #play(engine, isDrawn) {
    const isPaused = !!this.show?.paused, hasSound = engine._page_has_sound() && !isPaused;
    if (hasSound) {
      this.speaker.feed((pairCount) => {
        const start = engine._page_sound(pairCount) / Float32Array.BYTES_PER_ELEMENT;
        return engine.HEAPF32.subarray(start, start + 2 * pairCount);
      });
    }
    if (!isDrawn) return;
    this.#isPlaying = true;
    showState("playing");
    document.body.dataset.frames = String(++this.#frames);
    if (engine._page_is_failing())
      showRemark(`Part of the world is missing: ${engine.ccall("page_message", "string")}`);
    else if (isPaused) showRemark("Paused. Tap or press a key to go on.");
    else showRemark(hasSound && !this.speaker.hasWoken ? "Tap or press a key for sound." : "");
  }

  /** @param {Engine} engine */
  #fetchRanges(engine) {
    const { signal } = this.#stopper;
    for (let i = 0; i < engine._page_range_count(); i++) {
      const offset = engine._page_range_offset(i);
      this.#readPack?.(offset, engine._page_range_size(i), signal).then(({ bytes, packSize }) => {
        if (signal.aborted) return;
        const copy = engine._malloc(bytes.length) >>> 0;
        if (!copy) throw new Error("it is too large for this device");
        engine.HEAPU8.set(bytes, copy);
        this.#guard(() => engine._page_range_arrived(offset, copy, bytes.length, packSize));
        engine._free(copy);
      }).catch((/** @type {unknown} */ error) => {
        if (!signal.aborted) engine.ccall("page_range_failed", null, ["number", "string"], [offset, messageOf(error)]);
      }).finally(() => (this.#isFetchingWhole = false));
    }
    engine._page_forget_ranges();
  }
}

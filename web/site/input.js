// Hands the browser's keys, mouse, fingers, tilt and gamepads to the engine.

/** @typedef {import("./vast.js").Engine} Engine */

/** In the order of `finger_event`. */
const FINGER_EVENTS = /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"]);
/** By WheelEvent's `deltaMode`: pixels, lines and pages. */
const DELTA_A_NOTCH = [100, 3, 1];
const PAD_STICK_AXES = 4;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => Engine | undefined} playing The engine, while a scene takes input.
 */
export function listen(canvas, playing) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const down = event.type === "keydown";
    // A Mac sends no release of a key that was let go under Command.
    if (event.key === "Meta") playing()?._page_release_all();
    // Shortcuts are the browser's, and a button that has the focus keeps its keys.
    if (down && (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLButtonElement)) return;
    if (playing()?.ccall("page_key", "boolean", ["string", "boolean"], [event.code, down])) event.preventDefault();
  }
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);
  addEventListener("blur", () => playing()?._page_release_all());

  let isDragging = false;
  const isTaken = () => document.pointerLockElement === canvas;
  canvas.addEventListener("mousedown", (event) => {
    const engine = playing();
    engine?._page_mouse_move(event.clientX, event.clientY, 0, 0, false);
    if (engine?._page_takes_mouse() && !isTaken() && canvas.requestPointerLock) {
      // It is refused for a moment after Escape, and in some frames. A drag then looks round.
      Promise.resolve(canvas.requestPointerLock()).catch(() => (isDragging = event.buttons !== 0));
    } else {
      engine?._page_mouse_button(event.button === 0, true);
    }
  });
  addEventListener("mouseup", (event) => playing()?._page_mouse_button(event.button === 0, false));
  addEventListener("mousemove", (event) => {
    isDragging &&= event.buttons !== 0;
    playing()?._page_mouse_move(event.clientX, event.clientY, event.movementX, event.movementY, isTaken() || isDragging);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    playing()?._page_wheel(-event.deltaY / DELTA_A_NOTCH[event.deltaMode]);
  }, { passive: false });

  // This keeps a finger from being a mouse too, and from selecting or magnifying.
  canvas.addEventListener("touchstart", (event) => event.cancelable && event.preventDefault(), { passive: false });
  FINGER_EVENTS.forEach((type, number) => canvas.addEventListener(type, (event) => {
    if (event.pointerType === "mouse") return;
    event.preventDefault();
    playing()?._page_finger(number, event.pointerId, event.clientX, event.clientY);
  }));

  addEventListener("deviceorientation", ({ beta, gamma }) => {
    if (beta !== null && gamma !== null) playing()?._page_orientation(beta, gamma, screen.orientation?.angle ?? 0);
  });
}

let hasAskedForTilt = false;

/** iOS gives no tilt until it is asked, in a tap. */
export function askForTilt() {
  const asker = /** @type {{requestPermission?: () => Promise<string>} | undefined} */ (
    /** @type {unknown} */ (window.DeviceOrientationEvent));
  if (hasAskedForTilt || !asker?.requestPermission || !navigator.maxTouchPoints) return;
  hasAskedForTilt = true;
  // It fails if this touch did not count as a tap, and the next may.
  asker.requestPermission().catch(() => (hasAskedForTilt = false));
}

/** @type {Promise<WakeLockSentinel | void> | undefined} */
let wakeLock;

/**
 * A phone that is steered by tilt, or left to an autopilot, would soon turn its screen off.
 * @param {boolean} isWanted
 */
export function keepScreenOn(isWanted) {
  void wakeLock?.then((lock) => lock?.release());
  // It may be refused, as on a low battery.
  wakeLock = isWanted && navigator.maxTouchPoints ? navigator.wakeLock?.request("screen").catch(() => {}) : undefined;
}

/** @type {Map<number, {buttons: number[], axes: number[]}>} What each gamepad last said. */
const pads = new Map();

/**
 * Gamepads send no events, so call it each frame. Only changes go on, so that an idle pad does not undo another.
 * @param {Engine} engine
 */
export function pollPads(engine) {
  // A page that is not served securely, or is in another's frame, may have none.
  let connected;
  try {
    connected = navigator.getGamepads();
  } catch {
    return;
  }
  for (const index of new Set([...connected.keys(), ...pads.keys()])) {
    const pad = connected[index]?.mapping === "standard" ? connected[index] : null;
    const before = pads.get(index) ?? { buttons: [], axes: [] };
    const now = pad
      ? { buttons: pad.buttons.map(({ value }) => value), axes: pad.axes.slice(0, PAD_STICK_AXES) }
      : { buttons: before.buttons.map(() => 0), axes: before.axes.map(() => 0) };
    now.buttons.forEach((value, i) => value !== (before.buttons[i] ?? 0) && engine._page_pad_button(i, value));
    now.axes.forEach((value, i) => value !== (before.axes[i] ?? 0) && engine._page_pad_axis(i, value));
    pads.set(index, now);
  }
}

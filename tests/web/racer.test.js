// The tunnel racer: its simulation, its sound, and each way to steer it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DEVICES, vast, Visit } from "./support.js";

const RACER = "?scene=tunnel";

/** Keeps the page's AudioContext, and what it has been given to play, in `window.heard`. */
function overhear() {
  const heard = { pieces: 0, peak: 0, context: /** @type {BaseAudioContext | undefined} */ (undefined) };
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (/** @type {number | undefined} */ when) {
    heard.pieces++;
    heard.peak = Math.max(heard.peak, ...(this.buffer?.getChannelData(0) ?? []));
    heard.context = this.context;
    start.call(this, when);
  };
  Object.assign(window, { heard });
}

/**
 * @param {Visit} visit
 * @param {(side: number) => Promise<unknown>} steer 1 is to the right, and -1 to the left.
 */
async function assertSteers(visit, steer) {
  for (const side of [1, -1]) {
    await steer(side);
    await visit.until((report) => report.sideways_m * side > 1);
  }
}

test("it reaches the same state as the native program, skipping and playing", async (t) => {
  const visit = await Visit.start(t, DEVICES.small);
  await visit.play(`${RACER}&time=60&paused`);
  assert.equal((await visit.report()).state_hash, vast("sim tunnel --seconds 60 --json").state_hash);
  // P both ends the pause and starts the autopilot, so that no tick passes without it.
  await visit.page.keyboard.press("KeyP");
  const { ticks, state_hash } = await visit.until((report) => report.ticks > 62 * 120);
  assert.equal(state_hash, vast(`sim tunnel --seconds ${ticks / 120} --json`).state_hash);
});

test("on a slow GPU its quality and resolution fall, and its state is still the native one", async (t) => {
  const visit = await Visit.start(t, DEVICES.desktop);
  await visit.page.addInitScript(() => {
    // The renderer is not known to be software, and by the page's clock every frame takes a quarter of a second.
    const { getExtension } = WebGL2RenderingContext.prototype, request = requestAnimationFrame;
    Object.assign(WebGL2RenderingContext.prototype, {
      /** @param {string} name */
      getExtension(name) {
        return name === "WEBGL_debug_renderer_info" ? null : getExtension.call(this, name);
      },
    });
    let now_ms = 0;
    window.requestAnimationFrame = (callback) => request(() => callback((now_ms += 250)));
  });
  await visit.play(`${RACER}&paused`);
  assert.equal((await visit.report()).quality, "medium");
  await visit.page.keyboard.press("KeyP");
  const { ticks, state_hash } = await visit.until((report) => report.quality === "low" && report.resolution < 1, 120);
  assert.equal(state_hash, vast(`sim tunnel --seconds ${ticks / 120} --json`).state_hash);
});

test("tilt steers it, whichever way the phone is turned", async (t) => {
  const visit = await Visit.start(t, DEVICES.upright);
  await visit.play(RACER);
  /** @type {(beta: number, gamma: number) => Promise<unknown>} */
  const hold = (beta, gamma) => visit.devtools.send("DeviceOrientation.setDeviceOrientationOverride", { alpha: 0, beta, gamma });
  await assertSteers(visit, (side) => hold(45, 30 * side));
  // Turned to the left, the phone's right edge is its top.
  await visit.page.setViewportSize(DEVICES.sideways.viewport);
  await visit.page.waitForFunction("screen.orientation.angle === 90");
  await assertSteers(visit, (side) => hold(25 * side, -45));
  assert.equal(await visit.page.evaluate("document.querySelector('canvas').width"), DEVICES.sideways.viewport.width);
});

test("one finger steers while another turns the camera, all inside the safe area", async (t) => {
  const visit = await Visit.start(t, { ...DEVICES.sideways, deviceScaleFactor: 2 });
  const insets = { left: 50, right: 50, top: 0, bottom: 20 }, { width, height } = DEVICES.sideways.viewport;
  await visit.devtools.send("Emulation.setSafeAreaInsetsOverride", { insets });
  await visit.play(RACER);
  const back = await visit.page.locator("#back").boundingBox();
  assert.ok(back && back.x + back.width <= width - insets.right);
  for (const [label, { x, y }] of Object.entries((await visit.report()).touch_controls))
    assert.ok(Math.min(x - insets.left, width - insets.right - x, height - insets.bottom - y) >= 22, label);

  const stick = await visit.middleOf("steer");
  await visit.touch("touchStart", stick);
  await assertSteers(visit, (side) => visit.touch("touchMove", [stick[0] + 35 * side, stick[1]]));
  assert.equal((await visit.report()).camera_yaw, 0);
  await visit.touch("touchStart", stick, [420, 140]);
  await visit.touch("touchMove", stick, [500, 140]);
  await visit.until((report) => Math.abs(report.camera_yaw) > 0.1);
  await visit.picture("tunnel-two-fingers");
});

test("a gamepad steers it, and a drag of the mouse turns the camera", async (t) => {
  const visit = await Visit.start(t, DEVICES.small);
  await visit.play(RACER);
  await assertSteers(visit, (side) => visit.page.evaluate((x) => {
    Object.assign(navigator, { getGamepads: () => [null, { mapping: "standard", buttons: [], axes: [x, 0, 0, 0] }] });
  }, side));
  await visit.page.mouse.move(100, 100);
  await visit.page.mouse.down();
  await visit.page.mouse.move(200, 100);
  await visit.until((report) => Math.abs(report.camera_yaw) > 0.1);
});

test("the first tap starts its sound and asks for tilt, and a hidden tab stops it and its sound", async (t) => {
  const visit = await Visit.start(t, DEVICES.upright);
  const { page } = visit;
  await page.addInitScript(overhear);
  await page.addInitScript("window.asked = 0; DeviceOrientationEvent.requestPermission = async () => (asked++, 'granted')");
  await visit.play(RACER);
  await visit.frames(3);
  assert.deepEqual(await page.evaluate("[heard.pieces, asked]"), [0, 0]);
  await page.touchscreen.tap(180, 300);
  await page.waitForFunction("heard.peak > 0.01");
  assert.equal(await page.evaluate("asked"), 1);

  // A headless tab is never hidden, so the page is only told that it is. Its frames would go on coming if it asked.
  /** @param {boolean} value */
  const hide = (value) => page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);
  await hide(true);
  const progress = async () => [await visit.frameCount(), (await visit.report()).ticks, await page.evaluate("heard.pieces")];
  const before = await progress();
  await page.waitForFunction("heard.context.state === 'suspended'");
  await page.evaluate("(async () => { for (let i = 0; i < 30; i++) await new Promise(requestAnimationFrame); })()");
  assert.deepEqual(await progress(), before);
  await hide(false);
  await visit.frames(2);
  await page.waitForFunction(`heard.context.state === 'running' && heard.pieces > ${before[2]}`);
});

// The front page, the ways in and out of a scene, and what outlasts a scene or a context.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DEVICES, ROOT, SCENES, shareDiffering, SITE, vast, Visit } from "./support.js";

test("the front page has a picture of every scene, and one tap starts one", async (t) => {
  assert.deepEqual(readdirSync(join(ROOT, "app/scenes")).filter((name) => !name.includes(".")).sort(), SCENES);
  const visit = await Visit.start(t, DEVICES.upright);
  const { page } = visit;
  await visit.open("");
  for (const scene of SCENES) {
    await page.locator(`[data-scene=${scene}]`).scrollIntoViewIfNeeded();
    await page.waitForFunction(`document.querySelector("[data-scene=${scene}] img").naturalWidth >= 800`);
  }
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), DEVICES.upright.viewport.width);
  await visit.picture("front-upright");
  await page.tap("[data-scene=station]");
  await visit.frames(1);
  assert.ok(page.url().endsWith("/some/where/?scene=station"));
  await page.tap("#back");
  await page.waitForSelector("#front");
  assert.equal((await visit.reportNow()).gpu_objects, 0);
  await page.goForward();
  await visit.frames(1);
  assert.equal((await visit.report()).scene, "station");
});

test("a click takes the mouse, a button fills the screen, and Escape leads back", async (t) => {
  const visit = await Visit.start(t, DEVICES.small);
  const { page } = visit;
  await visit.play("?scene=station");
  await page.click("#full");
  await page.waitForFunction("document.fullscreenElement");
  await page.click("#full");
  await page.waitForFunction("!document.fullscreenElement");
  const { pitch } = await visit.report();
  await page.mouse.click(160, 60);
  await page.waitForFunction("document.pointerLockElement");
  await page.mouse.move(160, 120, { steps: 2 });
  await visit.until((report) => report.pitch !== pitch);
  await page.keyboard.press("Escape");
  await page.waitForFunction("!document.pointerLockElement");
  await page.keyboard.press("Escape");
  await page.waitForSelector("#front");
});

test("the wheel and a pinch zoom the galaxy", async (t) => {
  const visit = await Visit.start(t, DEVICES.upright);
  await visit.play("?scene=galaxy");
  const start_m = (await visit.report()).focus_distance_m;
  await visit.touch("touchStart", [160, 360], [200, 360]);
  await visit.frames(1);
  await visit.touch("touchMove", [60, 360], [300, 360]);
  await visit.until((report) => report.focus_distance_m < start_m / 2);
  await visit.touch("touchEnd");
  await visit.page.mouse.move(180, 360);
  await visit.page.mouse.wheel(0, 3000);
  await visit.until((report) => report.focus_distance_m > start_m * 0.9);
});

test("progress shows while the viewer comes, and a failure to fetch it can be tried again", async (t) => {
  const visit = await Visit.start(t, DEVICES.desktop);
  visit.allowed.push(/Failed to load resource/);
  const whole = readFileSync(join(SITE, "vast.wasm.gz"));
  let drop = () => {};
  visit.host.meddle = (request, response) => {
    if (!request.url?.endsWith(".wasm.gz")) return false;
    response.writeHead(200, { "Content-Length": whole.length }).write(whole.subarray(0, whole.length / 2));
    drop = () => response.destroy();
    return true;
  };
  await visit.open("?scene=runner");
  await visit.page.waitForSelector("#progress[aria-valuenow='20']");
  await visit.picture("loading");
  drop();
  assert.match(await visit.failure(), /The viewer could not be loaded: the connection was lost/);
  // Some hosts send a .gz as an encoding of what is inside.
  visit.host.meddle = (request, response) =>
    !!request.url?.endsWith(".wasm.gz") && !!response.writeHead(200, { "Content-Encoding": "gzip" }).end(whole);
  await visit.page.click("#retry");
  await visit.frames(1);
});

test("with no WebGL2 it says so", async (t) => {
  const visit = await Visit.start(t, DEVICES.desktop);
  await visit.page.addInitScript("HTMLCanvasElement.prototype.getContext = () => null");
  await visit.open("?scene=tunnel");
  assert.match(await visit.page.innerText("#unable"), /no WebGL2/);
  await visit.picture("no-webgl2");
});

test("a bad address gets a message, in which its words stay text", async (t) => {
  const visit = await Visit.start(t, DEVICES.desktop);
  const markup = "<img id=injected src=x>%s%n";
  /** @type {[string, string][]} */
  const cases = [[`scene=${encodeURIComponent(markup)}`, `there is no scene named ${markup}`],
    ["scene=tunnel&time=soon", "the time is a number"], ["scene=tunnel&time=-1", "the time is a number"],
    ["scene=tunnel&quality=best", "low, medium or high"], ["pack=javascript:alert(1)", "starts with http"]];
  for (const [query, words] of cases) {
    await visit.open(`?${query}`);
    assert.ok((await visit.failure()).includes(words), query);
    assert.equal(await visit.page.locator("#injected").count(), 0);
  }
});

for (const scene of ["forest", "tunnel"]) {
  test(`${scene} outlives a lost context, with its simulation untouched`, async (t) => {
    const visit = await Visit.start(t, DEVICES.small);
    const { page } = visit;
    visit.allowed.push(/CONTEXT_LOST_WEBGL/);
    await visit.play(`?scene=${scene}&time=2&hud=0&paused`);
    const before = await visit.report(), picture = await visit.canvasPicture();
    await page.evaluate("window.loser = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context')");
    for (const isPaused of [true, false]) {
      await page.evaluate("loser.loseContext()");
      await page.waitForSelector("#toast:has-text('graphics were reset')");
      assert.equal((await visit.reportNow()).gpu_objects, 0);
      await page.evaluate("loser.restoreContext()");
      await visit.frames(2);
      if (!isPaused) break;
      const after = await visit.report();
      assert.deepEqual([after.state_hash, after.ticks], [before.state_hash, before.ticks]);
      assert.ok(shareDiffering(picture, await visit.canvasPicture(`${scene}-restored`)) < 0.01);
      await page.keyboard.press("KeyP");
      await visit.frames(2);
    }
    const { ticks, state_hash, autopilot } = await visit.report();
    assert.ok(autopilot && ticks > before.ticks);
    if (scene === "tunnel") assert.equal(state_hash, vast(`sim tunnel --seconds ${ticks / 120} --json`).state_hash);
  });
}

test("memory is flat over 50 changes of scene", async (t) => {
  const visit = await Visit.start(t, { viewport: { width: 160, height: 90 } });
  const { page } = visit;
  await visit.play(`?scene=${SCENES[0]}&quality=low`);
  const rounds = [];
  for (let change = 1; change <= 54; change++) {
    const index = change % SCENES.length;
    await page.keyboard.press("KeyM");
    await visit.frames(1);
    await page.keyboard.press(`Digit${index + 1}`);
    await page.waitForURL(`**/?scene=${SCENES[index]}*`);
    await visit.frames(1);
    if (change % 18 !== 0) continue;
    // On the front page no scene holds anything, so what is left has leaked.
    await page.keyboard.press("Escape");
    await page.waitForSelector("#front");
    const { heap_bytes, wasm_bytes, gpu_objects } = await visit.reportNow();
    rounds.push({ heap_bytes, wasm_bytes, gpu_objects });
    await page.click(`[data-scene=${SCENES[index]}]`);
    await visit.frames(1);
  }
  t.diagnostic(JSON.stringify(rounds));
  const [first, , last] = rounds;
  assert.equal(last.gpu_objects, first.gpu_objects);
  assert.equal(last.wasm_bytes, first.wasm_bytes);
  assert.ok(last.heap_bytes - first.heap_bytes < 4096);
});

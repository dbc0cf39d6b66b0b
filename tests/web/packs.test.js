// A pack from a host or from this device, and all that can go wrong on its way.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { coloursIn, DEVICES, Host, ROOT, scratch, vast, Visit } from "./support.js";

const HILLS = "/packs/hills.vast";
const FAILED_FETCH = /Failed to load resource/;

/** @param {string} name */
const inScratch = (name) => join(scratch, name);

// An SRTM tile of rough hills, with a few built-in trees on it.
const SIDE = 1201;
const heights = Buffer.alloc(2 * SIDE * SIDE);
for (let i = 0; i < SIDE * SIDE; i++) {
  const x = i % SIDE, y = Math.floor(i / SIDE);
  heights.writeInt16BE(Math.round(600 + 300 * Math.sin(x / 17) * Math.cos(y / 23) + 9 * Math.sin(x * y)), 2 * i);
}
writeFileSync(inScratch("N10E010.hgt"), heights);
vast("import terrain N10E010.hgt hills");
vast("scatter hills --species fir --per-hectare 20");
vast("bake hills -o hills.vast");
const hills = readFileSync(inScratch("hills.vast"));

/**
 * @param {Visit} visit
 * @param {string} name
 */
async function assertShowsLand(visit, name) {
  const { cells, failed_cells } = await visit.report();
  assert.ok(cells > 0 && failed_cells === 0);
  assert.ok(coloursIn(await visit.canvasPicture(name)) > 100);
}

test("a pack on a host with ranges starts before it is all fetched", async (t) => {
  const visit = await Visit.start(t, DEVICES.small);
  await visit.play(`?pack=${HILLS}&paused`);
  await assertShowsLand(visit, "hills");
  assert.ok(Number(visit.host.sent.get(HILLS)) < hills.length / 2);
});

test("the White Mountains start after under a fifth of their pack",
  { skip: !process.env.VAST_TEST_DATA && "SKIPPED: VAST_TEST_DATA names no folder of real data" }, async (t) => {
    symlinkSync(String(process.env.VAST_TEST_DATA), inScratch("data"));
    vast("import terrain data/terrain/N44W072.hgt white");
    vast("import model data/models/tree_pineRoundA.glb white --name pine --height 18");
    vast("scatter white --species pine --per-hectare 400");
    vast("bake white -o white.vast");
    const visit = await Visit.start(t, DEVICES.desktop);
    await visit.play("?pack=../../packs/white.vast&quality=medium&paused");
    const sent = Number(visit.host.sent.get("/packs/white.vast")), { size } = statSync(inScratch("white.vast"));
    t.diagnostic(`${sent} of ${size} bytes`);
    assert.ok(sent < size / 5);
    await assertShowsLand(visit, "white-mountains");
  });

test("a host with no ranges sends a pack whole, once", async (t) => {
  const visit = await Visit.start(t, DEVICES.small);
  visit.host.meddle = (request) => !delete request.headers.range;
  await visit.play(`?pack=${HILLS}`);
  await assertShowsLand(visit, "hills-whole");
  assert.equal(visit.host.sent.get(HILLS), hills.length);
});

test("a pack on another site opens if that allows it, even if it hides Content-Range", async (t) => {
  const visit = await Visit.start(t, DEVICES.small), other = await Host.start(t);
  visit.allowed.push(FAILED_FETCH, /CORS policy/);
  await visit.open(`?pack=${other.origin}${HILLS}`);
  assert.match(await visit.failure(), /hills\.vast.*CORS/);
  other.meddle = (_, response) => !response.setHeader("Access-Control-Allow-Origin", "*");
  await visit.page.click("#retry");
  await visit.frames(1);
  await assertShowsLand(visit, "hills-elsewhere");
});

test("a pack of each version opens from the button, and when it is dropped", async (t) => {
  const visit = await Visit.start(t, DEVICES.desktop);
  const { page } = visit;
  await visit.open("");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#choose")]);
  await chooser.setFiles(join(ROOT, "tests/samples/1/pack.vast"));
  await visit.frames(1);
  assert.equal(await page.title(), "pack.vast · vast");

  const name = "<b id=injected>%s.vast";
  copyFileSync(inScratch("hills.vast"), inScratch(name));
  const data = { items: [], files: [inScratch(name)], dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"]))
    await visit.devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 200, data });
  await page.waitForFunction((title) => document.title === title, `${name} · vast`);
  await visit.frames(1);
  assert.equal((await visit.report()).pack_bytes, hills.length);
  await assertShowsLand(visit, "hills-dropped");
  assert.equal(await page.locator("#injected").count(), 0);
});

test("a pack of stars shows them, and its names stay text", async (t) => {
  writeFileSync(inScratch("stars.csv"), 'name,x,y,z,mag\n"<i id=injected>, ""A""",1,2,3,1\n=Ünï,-2,1,0.5,\n,4,4,-1,3\n');
  vast("import stars stars.csv sky");
  vast("bake sky -o sky.vast");
  const visit = await Visit.start(t, DEVICES.desktop);
  await visit.open("");
  await visit.page.fill("[name=pack]", "/packs/sky.vast");
  await visit.page.keyboard.press("Enter");
  await visit.frames(1);
  const { scene, imported_stars } = await visit.report();
  assert.deepEqual([scene, imported_stars], ["galaxy", 3]);
  assert.equal(await visit.page.locator("#injected").count(), 0);
});

test("a pack that is missing, empty, cut off or something else gets a message that names it", async (t) => {
  const visit = await Visit.start(t, DEVICES.desktop);
  visit.allowed.push(FAILED_FETCH);
  writeFileSync(inScratch("empty.vast"), "");
  writeFileSync(inScratch("cut.vast"), hills.subarray(0, 20_000));
  writeFileSync(inScratch("page.vast"), "<!doctype html><h1 id=injected>Not found</h1>".repeat(100));
  writeFileSync(inScratch("scrambled.vast"), hills.map((byte, i) => (i < 200 ? byte : byte ^ i)));
  /** @type {[string, RegExp][]} */
  const cases = [["missing", /404/], ["empty", /empty/], ["cut", /damaged|cut/], ["page", /not a/], ["scrambled", /damaged/]];
  for (const [name, words] of cases) {
    await visit.open(`?pack=/packs/${name}.vast`);
    const message = await visit.failure();
    t.diagnostic(message);
    assert.ok(message.includes(`${name}.vast`));
    assert.match(message.replace(`${name}.vast`, ""), words);
  }
  await visit.picture("damaged-pack");
});

test("a connection that drops before the start gets a message, and a second try starts", async (t) => {
  const visit = await Visit.start(t, DEVICES.small);
  visit.allowed.push(FAILED_FETCH);
  visit.host.meddle = (request, response) => {
    if (request.url !== HILLS) return false;
    response.writeHead(200, { "Content-Length": hills.length }).write(hills.subarray(0, 5000), () => response.destroy());
    return true;
  };
  await visit.open(`?pack=${HILLS}`);
  assert.match(await visit.failure(), /hills\.vast.*the connection was lost/);
  visit.host.meddle = () => false;
  await visit.page.click("#retry");
  await visit.frames(1);
});

test("cells that fail are told of while the rest plays, and come when the host is back", async (t) => {
  const visit = await Visit.start(t, DEVICES.desktop);
  const { page } = visit;
  visit.allowed.push(FAILED_FETCH);
  // The host goes down once the scene is made, and only its cells are still to come.
  let isDown = true;
  await page.route(`**${HILLS}`, async (route) =>
    (isDown && (await visit.reportNow()).is_made ? route.abort("connectionreset") : route.continue()));
  await visit.play(`?pack=${HILLS}&quality=low`);
  assert.ok((await visit.report()).failed_cells > 0);
  assert.match(await page.innerText("#toast"), /will be tried again.*could not be reached/);
  await visit.picture("failed-cells");
  isDown = false;
  await page.waitForSelector("#toast", { state: "hidden" });
  await assertShowsLand(visit, "recovered-cells");
});

// Every scene, as a person meets it on a desktop and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { coloursIn, DEVICES, SCENES, Visit } from "./support.js";

/**
 * A key, a control on the screen, and a figure that stays as it is until one of them is used.
 * @type {Record<string, {key: string, control: string, figure: string}>}
 */
const ANSWERS = {
  forest: { key: "KeyW", control: "move", figure: "position" },
  galaxy: { key: "Equal", control: "in", figure: "focus_distance_m" },
  runner: { key: "Space", control: "crate", figure: "crates" },
  station: { key: "KeyW", control: "walk", figure: "distance_m" },
  tunnel: { key: "KeyD", control: "steer", figure: "sideways_m" },
  voyage: { key: "KeyW", control: "move", figure: "by_hand" },
};

/**
 * @param {Visit} visit
 * @param {string} figure
 * @param {() => Promise<void>} act
 */
async function assertAnswers(visit, figure, act) {
  const before = (await visit.report())[figure];
  assert.notEqual(before, undefined);
  await visit.frames(2);
  assert.equal((await visit.report())[figure], before, "it changed with no input");
  await act();
  await visit.until((report) => report[figure] !== before);
}

/**
 * @param {Visit} visit
 * @param {string} name
 */
async function assertDraws(visit, name) {
  const colours = coloursIn(await visit.picture(name));
  assert.ok(colours > 300, `${name} has only ${colours} colours`);
}

for (const scene of SCENES) {
  const { key, control, figure } = ANSWERS[scene];

  test(`${scene} draws and answers a key, in a small download`, async (t) => {
    const visit = await Visit.start(t, DEVICES.desktop);
    await visit.play(`?scene=${scene}`);
    await assertDraws(visit, `${scene}-desktop`);
    await assertAnswers(visit, figure, () => visit.page.keyboard.down(key));

    // The host compresses nothing.
    const sent = [...visit.host.sent.values()].reduce((sum, size) => sum + size);
    t.diagnostic(`${sent} bytes`);
    assert.ok(sent < (scene === "tunnel" ? 1.5e6 : 4e6));
  });

  for (const way of /** @type {const} */ (["upright", "sideways"])) {
    test(`${scene} draws and answers a finger, on a phone held ${way}`, async (t) => {
      const visit = await Visit.start(t, DEVICES[way]);
      await visit.play(`?scene=${scene}`);
      await assertDraws(visit, `${scene}-${way}`);
      const [x, y] = await visit.middleOf(control);
      await assertAnswers(visit, figure, async () => {
        await visit.touch("touchStart", [x, y]);
        await visit.touch("touchMove", [x + 15, y - 15]);
      });
    });
  }
}

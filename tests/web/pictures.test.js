// The page draws what the native program does, with or without the extensions that many phones lack.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { DEVICES, scratch, shareDiffering, vast, Visit } from "./support.js";

/** A real GPU starts at medium. The voyage at 52 s has a hull, the Earth and the stars in one depth buffer. */
const VIEWS = [["forest", 0, "medium"], ["galaxy", 44, "medium"], ["runner", 4, "high"], ["station", 0, "medium"],
  ["tunnel", 20, "high"], ["voyage", 52, "medium"], ["voyage", 100, "high"]];

function hideFastPaths() {
  const { getExtension } = WebGL2RenderingContext.prototype;
  Object.assign(WebGL2RenderingContext.prototype, {
    /** @param {string} name */
    getExtension(name) {
      return ["EXT_clip_control", "WEBGL_multi_draw"].includes(name) ? null : getExtension.call(this, name);
    },
  });
}

for (const [scene, time_s, quality] of VIEWS) {
  test(`${scene} at ${time_s} s and ${quality} quality is one picture on the baseline, the fast path and natively`, async (t) => {
    const visit = await Visit.start(t, DEVICES.small);
    const pictures = [];
    for (const isFast of [true, false]) {
      if (!isFast) await visit.page.addInitScript(hideFastPaths);
      await visit.play(`?scene=${scene}&time=${time_s}&quality=${quality}&hud=0&paused`);
      const { clip_control, multi_draw } = await visit.report();
      assert.deepEqual([clip_control, multi_draw], [isFast, isFast]);
      pictures.push(await visit.canvasPicture(`${scene}-${time_s}-${isFast ? "fast" : "baseline"}`));
    }
    const { width, height } = DEVICES.small.viewport;
    vast(`shot ${scene} --time ${time_s} --quality ${quality} --no-hud --size ${width}x${height} -o native.png`);
    const fromBaseline = shareDiffering(pictures[0], pictures[1]);
    const fromNative = shareDiffering(pictures[0], PNG.sync.read(readFileSync(join(scratch, "native.png"))));
    t.diagnostic(`${(100 * fromBaseline).toFixed(2)}% of pixels differ on the baseline, and ${(100 * fromNative).toFixed(2)}% natively`);
    assert.ok(fromBaseline < 0.01);
    assert.ok(fromNative < 0.01);
  });
}

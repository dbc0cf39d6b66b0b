// Follows the page's address: the front page, or the scene or the pack that it names.
import { cardOf, cards, element, part } from "./elements.js";
import { lack } from "./engine.js";
import { askForTilt } from "./input.js";
import { showState } from "./overlay.js";
import { Stage } from "./stage.js";

const NO_WEBGL2 = "This browser has no WebGL2, which the scenes need. Try a newer one, or turn on graphics acceleration " +
  "in its settings.";
const LONGEST_NAME = 120;

/** @param {string} address */
function nameOfPack(address) {
  const name = address.split(/[?#]/)[0].split("/").pop() || address;
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/**
 * What the page's address asks for, if anything.
 * @param {File} [file] A pack that stands in for what it names.
 * @returns {import("./stage.js").Show | undefined}
 */
function showInAddress(file) {
  const query = new URLSearchParams(location.search);
  const address = query.get("pack")?.trim() || undefined;
  const name = file?.name ?? (address ? nameOfPack(address) : query.get("scene"));
  if (!name) return undefined;
  return {
    name: name.slice(0, LONGEST_NAME),
    pack: file ?? address,
    time_s: Number(query.get("time") ?? 0),
    quality: (query.get("quality") ?? "").slice(0, LONGEST_NAME),
    hud: query.get("hud") !== "0",
    paused: query.has("paused"),
  };
}

/** @param {Stage} stage */
function run(stage) {
  /** @param {File} [file] */
  function follow(file) {
    const show = showInAddress(file);
    if (show) return void stage.start(show);
    stage.stop();
    stage.speaker.suspend();
    showState("front");
    if (document.fullscreenElement) void document.exitFullscreen();
    // So that a tap has nothing to wait for. If it fails, that tap tries again and says why.
    stage.prepare().catch(() => {});
  }

  /**
   * The address of a scene or a pack, or with neither the front page's. The quality is the device's, so it stays.
   * @param {Record<string, string>} target
   */
  function addressOf(target) {
    const url = new URL(location.href), quality = url.searchParams.get("quality");
    url.search = new URLSearchParams(quality ? { ...target, quality } : target).toString();
    return url;
  }

  /**
   * @param {Record<string, string>} target
   * @param {File} [file]
   */
  function go(target, file) {
    if (document.body.dataset.state === "front") history.pushState({ hasFrontBehind: true }, "", addressOf(target));
    else history.replaceState(history.state, "", addressOf(target));
    follow(file);
  }

  function leave() {
    if (history.state?.hasFrontBehind) history.back();
    else go({});
  }

  addEventListener("popstate", () => follow());
  stage.onChange = (scene) => history.replaceState(history.state, "", addressOf({ scene }));
  for (const card of cards) {
    card.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go({ scene: card.dataset.scene ?? "" });
    });
  }

  const chooser = element("file", HTMLInputElement), form = element("address", HTMLFormElement);
  part("choose").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    chooser.value = "";
    if (file) go({}, file);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go({ pack: String(new FormData(form).get("pack")) });
  });
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    document.body.classList.remove("dragging");
    if (!file) return;
    event.preventDefault();
    go({}, file);
  });

  part("back").addEventListener("click", leave);
  part("leave").addEventListener("click", leave);
  part("retry").addEventListener("click", () => stage.show && stage.start(stage.show));
  // An iPhone has no full screen for pages.
  part("full").hidden = !document.fullscreenEnabled;
  part("full").addEventListener("click", () => {
    const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    change.catch(() => (part("full").hidden = true));
    part("canvas").focus();
  });

  // Each of these may count as the gesture that sound and tilt wait for. A card's own click has been seen by now.
  for (const type of ["click", "touchend", "keydown"]) {
    addEventListener(type, (event) => {
      if (document.body.dataset.state === "front") return;
      if (event instanceof KeyboardEvent && event.key === "Escape") {
        if (document.pointerLockElement) document.exitPointerLock();
        else if (!event.repeat) leave();
        return;
      }
      stage.speaker.wake();
      stage.unpause();
      if (stage.show && !stage.show.pack && cardOf(stage.show.name)?.hasAttribute("data-tilt")) askForTilt();
    });
  }

  Object.assign(window, { vast: { report: () => stage.report() } });
  follow();
}

const gl = element("canvas", HTMLCanvasElement).getContext("webgl2",
  { alpha: false, depth: false, antialias: false, powerPreference: "high-performance" });
const reason = gl ? lack() : NO_WEBGL2;
if (gl && !reason) {
  run(new Stage(gl));
} else {
  Object.assign(part("unable"), { textContent: reason, hidden: false });
  document.body.classList.add("unable");
  showState("front");
}

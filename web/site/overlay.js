// What lies over the canvas: a title and progress, a failure, or a passing remark. Every text is set as text.
import { cardOf, element, part } from "./elements.js";

const backdrop = element("backdrop", HTMLImageElement);

/** @param {"front" | "loading" | "playing" | "failed"} state */
export function showState(state) {
  if (document.body.dataset.state === state) return;
  document.body.dataset.state = state;
  part("front").hidden = state !== "front";
  part("stage").hidden = state === "front";
  showRemark("");
  if (state === "front") document.title = "vast";
  if (state === "playing") part("canvas").focus();
  else if (document.pointerLockElement) document.exitPointerLock();
}

/**
 * @param {string} name Of a scene or a pack.
 * @param {boolean} isPack
 */
export function showTitle(name, isPack) {
  const card = isPack ? undefined : cardOf(name);
  const picture = card?.querySelector("img");
  const title = card?.querySelector("h2")?.textContent ?? name;
  part("title").textContent = title;
  document.title = `${title} · vast`;
  backdrop.hidden = !picture;
  if (picture) backdrop.src = picture.src;
}

/**
 * @param {number} share From 0 to 1.
 * @param {string} doing
 */
export function showProgress(share, doing) {
  part("progress").style.setProperty("--share", String(share));
  part("progress").setAttribute("aria-valuenow", String(Math.round(share * 100)));
  part("doing").textContent = doing;
}

/** @param {string} message */
export function showFailure(message) {
  part("failure").textContent = /[.?]$/.test(message) ? message : `${message}.`;
  showState("failed");
  part("retry").focus();
}

/** @param {string} remark Empty for none. */
export function showRemark(remark) {
  const toast = part("toast");
  if (toast.textContent !== remark) toast.textContent = remark;
  toast.hidden = !remark;
}

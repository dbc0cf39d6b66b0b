// The parts of index.html that the scripts use.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`index.html has no ${id}`);
  return found;
}

/** @param {string} id */
export const part = (id) => element(id, HTMLElement);

/** The front page's link to each scene. */
export const cards = [...part("front").querySelectorAll("a")].filter((link) => link.dataset.scene);

/** @param {string} scene */
export const cardOf = (scene) => cards.find((card) => card.dataset.scene === scene);

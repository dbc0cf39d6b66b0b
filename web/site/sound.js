// Plays a scene's sound through Web Audio. With no threads it is made between frames, a little ahead of the ear.

const SAMPLES_A_SECOND = 48_000;
const PAIRS_A_PIECE = 1024;
const LEAST_LEAD_S = 0.06;
const MOST_LEAD_S = 0.6;
/** What is left, after each frame, of the memory of a slow one. */
const MEMORY = 0.99;

export class Speaker {
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {GainNode | undefined} What the pieces that are queued play through, so that they can be cut off. */
  #output;
  #queuedUntil = 0; // In samples of the context's clock.
  #lastFed_s = 0;
  #longestGap_s = 0;

  get hasWoken() {
    return !!this.#context || typeof AudioContext !== "function";
  }

  /** Browsers let sound start only in a tap, a click or a key press, so call this from those. */
  wake() {
    if (navigator.userActivation?.isActive === false || typeof AudioContext !== "function") return;
    this.#context ??= new AudioContext({ sampleRate: SAMPLES_A_SECOND });
    this.resume();
  }

  resume() {
    // If it is refused, the next tap asks again.
    this.#context?.resume().catch(() => {});
  }

  suspend() {
    this.silence();
    this.#context?.suspend().catch(() => {});
  }

  /** Drops what is queued. */
  silence() {
    this.#output?.disconnect();
    this.#output = undefined;
  }

  /** @param {(pairCount: number) => Float32Array} make Gives the next stereo pairs. */
  feed(make) {
    const context = this.#context;
    if (context?.state !== "running") return;
    const now_s = context.currentTime;
    if (!this.#output) {
      this.#output = context.createGain();
      this.#output.connect(context.destination);
      this.#queuedUntil = 0;
      this.#lastFed_s = now_s;
    }
    this.#longestGap_s = Math.max(now_s - this.#lastFed_s, this.#longestGap_s * MEMORY);
    this.#lastFed_s = now_s;
    const lead_s = Math.min(LEAST_LEAD_S + this.#longestGap_s, MOST_LEAD_S);
    if (this.#queuedUntil < now_s * SAMPLES_A_SECOND)
      this.#queuedUntil = Math.round((now_s + LEAST_LEAD_S / 2) * SAMPLES_A_SECOND);
    for (; this.#queuedUntil < (now_s + lead_s) * SAMPLES_A_SECOND; this.#queuedUntil += PAIRS_A_PIECE) {
      const pairs = make(PAIRS_A_PIECE);
      const source = context.createBufferSource();
      const buffer = context.createBuffer(2, PAIRS_A_PIECE, SAMPLES_A_SECOND);
      for (const side of [0, 1]) {
        const samples = buffer.getChannelData(side);
        for (let i = 0; i < PAIRS_A_PIECE; i++) samples[i] = pairs[2 * i + side];
      }
      source.buffer = buffer;
      source.connect(this.#output);
      // On a whole sample, so that pieces join with no click.
      source.start(this.#queuedUntil / SAMPLES_A_SECOND);
    }
  }
}

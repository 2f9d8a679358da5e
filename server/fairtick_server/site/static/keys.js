// One player's keys, from which the action of each tick is read.

const HOLD_MS = 180; // a shorter press is a tap, and is played once however quick the ticks are
const MOST_TAPS_WAITING = 2;

export class Keys {
  #held = new Map();
  #taps = [];

  /** `controls` gives the keys that must be down for each action. */
  constructor(controls, neutral) {
    this.controls = Object.entries(controls);
    this.neutral = neutral;
    // Where keys combine, they steer, and count for exactly as long as they are down.
    this.holdMs = this.controls.some(([, keys]) => keys.length > 1) ? 0 : HOLD_MS;
  }

  press(key) {
    this.#held.set(key, performance.now());
    if (this.#taps.length < MOST_TAPS_WAITING) this.#taps.push(key);
  }

  release(key) {
    this.#held.delete(key);
  }

  clear() {
    this.#held.clear();
    this.#taps = [];
  }

  /** Whether a key asks for a tick. */
  get isActive() {
    return this.#taps.length > 0 || this.#holds().length > 0;
  }

  /** The action with the most keys down, among those that have the latest key. */
  take() {
    const down = [...this.#holds(), ...this.#taps.splice(0, 1)];
    const fitting = this.controls
      .filter(([, keys]) => keys.includes(down.at(-1)) && keys.every((key) => down.includes(key)))
      .sort(([, one], [, other]) => other.length - one.length);
    return fitting[0]?.[0] ?? this.neutral;
  }

  #holds() {
    const now = performance.now();
    return [...this.#held].filter(([, since]) => now - since >= this.holdMs).map(([key]) => key);
  }
}

// Plays a match while its frames are still arriving.

import { Board } from "./board.js";
import { Chart } from "./chart.js";
import { request } from "./dom.js";
import { Figures } from "./figures.js";

const LOOP_PAUSE_SECONDS = 2;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, PageDown: -50, PageUp: 50, Home: -Infinity, End: Infinity };

/** The lines of a response, in the batches in which they arrive. */
async function* batches(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    if (lines.length) yield lines.map((line) => JSON.parse(line));
  }
}

class Viewer {
  /** The tick that is wanted, with its fraction. Its frame may not have arrived yet. */
  #position = 0;
  #shown = null;
  #animation = null;
  #followers = [];

  constructor(root) {
    this.root = root;
    this.board = new Board(root);
    this.ticks = +root.dataset.ticks;
    this.actions = JSON.parse(root.dataset.actions ?? "[]");
    this.slider = root.querySelector("[type=range]");
    this.button = root.querySelector("[data-do=toggle]");
    this.#listen();
    for (const figure of root.querySelectorAll("[data-times]")) {
      this.#chart(figure).drawTimes(JSON.parse(figure.dataset.times));
    }
  }

  async load() {
    const { board, root } = this;
    const scores = root.querySelector("[data-scores]");
    const chart = scores && this.#chart(scores);
    board.say("Loading…");
    for await (const frames of batches(await request(`${root.dataset.replay}/frames`))) {
      for (const frame of frames) {
        if (frame.error) throw new Error(frame.error);
        if (board.frames.length) board.add(frame);
        else this.#open(frame);
      }
      const seats = board.frames[0].scores.keys(); // the last has the first colour
      chart?.drawSteps([...seats].reverse().map((seat) => board.frames.map((at) => [at.tick, at.scores[seat]])));
      this.#show();
    }
    if (board.frames.length <= this.ticks) throw new Error("The replay was cut off. Reload the page.");
  }

  async loadFigures() {
    const figures = this.root.querySelectorAll("[data-figures]");
    if (!figures.length) return;
    const bySeat = await (await request(`${this.root.dataset.replay}/figures`)).json();
    for (const figure of figures) {
      const { moves } = bySeat[figure.dataset.figures];
      this.#followers.push(new Figures(figure, moves, this.ticks, this.seek));
      this.#followers.at(-1).point(this.#shown ?? 0);
    }
  }

  seek = (tick) => {
    this.pause();
    this.#position = Math.min(Math.max(tick, 0), this.ticks);
    this.#show();
  };

  pause() {
    cancelAnimationFrame(this.#animation);
    this.#animation = null;
    this.button.textContent = "Play";
  }

  play() {
    if (!this.board.frames.length) return;
    if (this.#position >= this.ticks) this.#position = 0;
    this.button.textContent = "Pause";
    let last = null;
    const advance = (now) => {
      const pace = this.board.opening.pace * (this.root.querySelector("[data-speed]")?.value ?? 1);
      const hasFrame = Math.min(this.#position, this.ticks) < this.board.frames.length;
      // A tab that was hidden goes on from where it was.
      if (hasFrame) this.#position += (pace * Math.min(now - (last ?? now), 250)) / 1000;
      last = now;
      this.#animation = requestAnimationFrame(advance);
      if (!("loops" in this.root.dataset)) {
        if (this.#position >= this.ticks) this.seek(this.ticks);
      } else if (this.#position > this.ticks + LOOP_PAUSE_SECONDS * pace) this.#position = 0;
      this.#show();
    };
    this.#animation = requestAnimationFrame(advance);
  }

  #open(opening) {
    this.board.open(opening);
    this.board.say("");
    const isStill = this.#position || matchMedia("(prefers-reduced-motion)").matches;
    if (isStill) this.pause();
    else this.play();
  }

  #show() {
    const wanted = Math.min(Math.floor(this.#position), this.ticks);
    const tick = Math.min(wanted, this.board.frames.length - 1);
    if (this.slider) this.slider.value = wanted;
    if (tick < 0 || tick === this.#shown) return;
    this.#shown = tick;
    this.board.show(tick);
    for (const follower of this.#followers) follower.point(tick);
    this.actions.forEach((actions, seat) => {
      this.root.querySelector(`[data-action="${seat}"]`).textContent = actions[tick] ?? "–";
    });
  }

  #chart(figure) {
    this.#followers.push(new Chart(figure, this.ticks, this.seek));
    return this.#followers.at(-1);
  }

  #listen() {
    const step = (ticks) => this.seek(Math.floor(this.#position) + ticks);
    const toggle = () => (this.#animation ? this.pause() : this.play());
    const commands = { toggle, back: () => step(-1), forward: () => step(1) };
    for (const button of this.root.querySelectorAll("[data-do]")) {
      button.addEventListener("click", commands[button.dataset.do]);
    }
    this.slider?.addEventListener("input", () => this.seek(+this.slider.value));
    this.board.stage.addEventListener("click", toggle);
    this.board.stage.addEventListener("keydown", (event) => {
      if (event.altKey || event.metaKey || !(event.key === " " || event.key in STEPS)) return;
      event.preventDefault();
      if (event.key === " ") toggle();
      else step(STEPS[event.key]);
    });
  }
}

for (const root of document.querySelectorAll("[data-replay]")) {
  const viewer = new Viewer(root);
  Promise.all([viewer.load(), viewer.loadFigures()]).catch((error) => viewer.board.say(error.message));
}

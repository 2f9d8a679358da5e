// Small charts over a match's ticks. Each has a cursor that follows the replay, and can move it.

import { element, format } from "./dom.js";

export class Chart {
  #cursor = element("path", { class: "cursor" });
  #values = element("div", { class: "values" });
  #drawing;

  /** Appears after the caption of `figure`. `seek` gets the tick that is pointed at. */
  constructor(figure, ticks, seek) {
    this.ticks = Math.max(ticks, 1);
    const box = { viewBox: `0 0 ${this.ticks} 100`, preserveAspectRatio: "none" };
    this.#drawing = element("svg", { ...box, "aria-hidden": true });
    const span = ["Tick 0", format(ticks)].map((text) => element("span", {}, text));
    const parts = [this.#values, this.#drawing, element("div", { class: "span" }, ...span)];
    figure.querySelector("figcaption").after(element("div", { class: "chart" }, ...parts));
    for (const type of ["pointerdown", "pointermove"]) {
      this.#drawing.addEventListener(type, (event) => {
        const { left, width } = this.#drawing.getBoundingClientRect();
        if (event.buttons) seek(Math.floor(((event.clientX - left) / width) * ticks));
      });
    }
  }

  point(tick) {
    this.#cursor.setAttribute("d", `M${tick} 0V100`);
  }

  /** Each series is a list of [tick, value], and holds its value until the next. */
  drawSteps(allSeries) {
    const values = allSeries.flat().map(([, value]) => value);
    const [low, high] = [Math.min, Math.max].map((end) => values.reduce((a, b) => end(a, b), values[0] ?? 0));
    this.#draw(low, high, (y) =>
      allSeries.map((series, index) => [
        `series-${index}`,
        series.map(([tick, value], at) => (at ? `H${tick}V${y(value)}` : `M${tick} ${y(value)}`)),
      ]),
    );
  }

  /** Bars that are far past the limit are cut off, so that the rest stay readable. */
  drawTimes({ charged, late, stalls, limit, unit }) {
    const timed = unit === "ms" ? charged.slice(1) : charged;
    const most = timed.reduce((a, b) => Math.max(a, b), 1);
    const high = limit ? Math.min(Math.max(most, 1.25 * limit), 3 * limit) : most;
    this.#draw(0, Math.ceil(high), (y) => [
      ["bars", ["M0 100", ...charged.map((value, tick) => `V${y(value)}H${tick + 1}`), "V100z"]],
      ["late", late.map((tick) => `M${tick + 0.5} 100V${y(charged[tick])}`)],
      ["stall", Object.keys(stalls).map((tick) => `M${+tick + 0.5} 0v.01`)],
      ["limit", limit ? [`M0 ${y(limit)}H${this.ticks}`] : []],
    ]);
  }

  #draw(low, high, pathsOf) {
    if (high === low) high += 1;
    const y = (value) => Math.max(0, (100 * (high - value)) / (high - low)).toFixed(1);
    const paths = pathsOf(y).map(([name, steps]) => element("path", { class: name, d: steps.join("") }));
    this.#drawing.replaceChildren(...paths, this.#cursor);
    this.#values.replaceChildren(...[high, low].map((end) => element("span", {}, short(end))));
  }
}

const { format: short } = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

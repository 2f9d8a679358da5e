// What an agent attached to its moves: the values at the current tick, and a chart of any number.

import { Chart } from "./chart.js";
import { element, format } from "./dom.js";

const LONGEST_TEXT = 400;
const MOST_NAMES = 200;

export class Figures {
  #list;
  #moves;
  #chart;

  constructor(figure, moves, ticks, seek) {
    this.#list = figure.querySelector("dl");
    this.#moves = moves;
    const series = new Map();
    for (const [tick, values] of Object.entries(moves)) {
      for (const [name, value] of Object.entries(values)) {
        if (typeof value !== "number") continue;
        if (!series.has(name) && series.size < MOST_NAMES) series.set(name, []);
        series.get(name)?.push([tick, value]);
      }
    }
    if (!series.size) return;
    const choice = figure.querySelector("select");
    const plot = () => this.#chart.drawSteps([series.get(choice.value)]);
    this.#chart = new Chart(figure, ticks, seek);
    choice.append(...[...series.keys()].map((name) => element("option", { value: name }, name)));
    choice.hidden = false;
    choice.addEventListener("change", plot);
    plot();
  }

  /** A tick with no figures of its own keeps those of the last that had some. */
  point(tick) {
    this.#chart?.point(tick);
    while (tick > 0 && !(tick in this.#moves)) tick -= 1;
    const rows = Object.entries(this.#moves[tick] ?? {}).slice(0, MOST_NAMES);
    this.#list.replaceChildren(
      ...[["At tick", tick], ...rows].flatMap(([name, value]) => [
        element("dt", {}, name),
        element("dd", {}, text(value)),
      ]),
    );
  }
}

function text(value) {
  if (typeof value === "number") return format(value);
  const rounded = (_, item) => (typeof item === "number" ? +item.toFixed(3) : item);
  const whole = typeof value === "string" ? value : JSON.stringify(value, rounded, 1);
  return whole.length > LONGEST_TEXT ? `${whole.slice(0, LONGEST_TEXT)}…` : whole;
}

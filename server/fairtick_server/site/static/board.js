// Draws the frames that the server sends. It knows no rule and no form: it fills polygons.

import { element, format } from "./dom.js";

const MAX_CACHED_STAMPS = 4000;
const KEY_PIXELS = 64;

export class Board {
  #stamps = [];
  #drawn = new Map();
  #frames = [];
  #shown = null;

  /** `root` holds a `.stage`, and may hold a `.key` and the outputs of ticks, scores and gauges. */
  constructor(root) {
    this.root = root;
    this.stage = root.querySelector(".stage");
    this.canvas = this.stage.querySelector("canvas");
    new ResizeObserver(() => this.#paint()).observe(this.stage);
  }

  get frames() {
    return this.#frames;
  }

  /** Starts a new film with its first frame. */
  open(opening) {
    this.opening = opening;
    this.#stamps = [];
    this.#frames = [];
    this.#drawn.clear();
    this.stage.style.setProperty("--aspect", opening.size.join(" / "));
    this.add(opening);
    this.root.querySelector(".key")?.replaceChildren(
      ...opening.key.map(([name, stamp]) =>
        element("li", {}, this.#picture(stamp, KEY_PIXELS, KEY_PIXELS, 0), breakable(name)),
      ),
    );
    this.show(0);
  }

  /** A frame shares every layer that did not change with the one before, so all can be kept. */
  add({ tick, scores, gauges, stamps = [], changes }) {
    const last = this.#frames.at(-1);
    const layers = last?.layers.slice() ?? []; // with holes for those that were always empty
    this.#stamps.push(...stamps);
    for (const [index, places, added] of changes) {
      const gone = new Set(places);
      layers[index] = (layers[index] ?? []).filter((_, place) => !gone.has(place)).concat(added);
    }
    this.#frames.push({ tick, scores, gauges: gauges ?? last.gauges, layers });
  }

  show(tick) {
    const frame = (this.#shown = this.#frames[tick]);
    this.#paint();
    this.#output("[data-tick]")?.replaceChildren(frame.tick);
    frame.scores.forEach((score, seat) => {
      this.#output(`[data-score="${seat}"]`)?.replaceChildren(format(score));
      this.#output(`[data-gauges="${seat}"]`)?.replaceChildren(...frame.gauges[seat].map(gauge));
    });
  }

  say(message) {
    this.stage.querySelector(".overlay").textContent = message;
  }

  #output(selector) {
    return this.root.querySelector(selector);
  }

  #paint() {
    if (!this.#shown) return;
    const { canvas } = this;
    const [columns, rows] = this.opening.size;
    // Setting the size also clears the canvas.
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const scale = Math.min(canvas.width / columns, canvas.height / rows);
    const pixel = (cells) => Math.round(cells * scale);
    const pen = canvas.getContext("2d");
    pen.translate((canvas.width - pixel(columns)) >> 1, (canvas.height - pixel(rows)) >> 1);
    pen.rect(0, 0, pixel(columns), pixel(rows));
    pen.clip();
    pen.fillStyle = this.opening.background;
    pen.fill();
    for (const [stamp, x, y, width, height, angle] of this.#shown.layers.flat()) {
      // Edges are rounded, not sizes, so that tiles meet without seams.
      const [left, top] = [pixel(x), pixel(y)];
      const [across, down] = [pixel(x + width) - left, pixel(y + height) - top];
      if (across > 0 && down > 0) {
        pen.drawImage(this.#cached(stamp, across, down, angle), left, top, across, down);
      }
    }
  }

  #cached(stamp, width, height, angle) {
    if (this.#drawn.size > MAX_CACHED_STAMPS) this.#drawn.clear();
    [width, height] = [Math.min(width, 512), Math.min(height, 512)];
    const key = `${stamp} ${width} ${height} ${angle}`;
    if (!this.#drawn.has(key)) this.#drawn.set(key, this.#picture(stamp, width, height, angle));
    return this.#drawn.get(key);
  }

  #picture(stamp, width, height, angle) {
    const picture = element("canvas", { width, height, "aria-hidden": true });
    const pen = picture.getContext("2d");
    pen.setTransform(width, 0, 0, height, width / 2, height / 2);
    pen.rotate((angle * Math.PI) / 180);
    for (const [color, points] of this.#stamps[stamp]) {
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo(x - 0.5, y - 0.5);
      pen.fillStyle = color;
      pen.fill();
    }
    return picture;
  }
}

function breakable(name) {
  return element("span", {}, ...name.split(/(?=[A-Z_])/).flatMap((word) => [word, element("wbr")]));
}

function gauge([name, value, max]) {
  const amount = element("span", {}, `${format(value)} of ${format(max)}`);
  return element("label", { class: "gauge" }, name, amount, element("progress", { value, max }));
}

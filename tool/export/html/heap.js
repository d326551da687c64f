// One process's row of the timeline: the size of its heap.

import { element, styled } from "./dom.js";
import { formatMoment, formatWeight } from "./format.js";
import { profile } from "./profile.js";

const HEIGHT = 56;
const TOP_MARGIN = 5;

export class HeapTrack {
  #heap;
  #range = [0, 1];

  /** `heap` is one of the profile's, with its `peak`. */
  constructor(heap) {
    this.#heap = heap;
    this.canvas = styled(element("canvas", { "aria-hidden": "true" }), { height: `${HEIGHT}px` });
    const { pid, program } = profile.threads[heap.thread];
    const name = element(
      "p",
      { title: `The heap of ${program || "the program"}, in process ${pid}` },
      "Heap ",
      element("span", { class: "quiet" }, `${pid ?? ""}`),
      element("br", {}),
      element("span", { class: "quiet" }, `peak ${formatWeight(heap.peak, "bytes")}`),
    );
    this.element = element("div", { class: "track heap" }, name, this.canvas);
  }

  #toX(time) {
    const [from, to] = this.#range;
    return ((time - from) * this.canvas.clientWidth) / (to - from);
  }

  draw(range, colours) {
    this.#range = range;
    const width = this.canvas.clientWidth;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = HEIGHT * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const { time, bytes, peak } = this.#heap;
    const xOf = (i) => Math.max(-2, Math.min(width + 2, this.#toX(time.at(i))));
    const outline = new Path2D();
    let y = HEIGHT;
    bytes.forEach((size, i) => {
      outline.lineTo(xOf(i), y);
      y = HEIGHT - ((HEIGHT - TOP_MARGIN) * size) / peak;
      outline.lineTo(xOf(i), y);
    });
    outline.lineTo(xOf(-1), HEIGHT);
    pen.fillStyle = pen.strokeStyle = colours.accent;
    pen.lineJoin = "round";
    pen.stroke(outline);
    pen.globalAlpha = 0.25;
    pen.fill(outline);
  }

  /** The lines of a tooltip, or null. A spike may be thinner than a pixel, so the highest wins. */
  describe(x) {
    const { time, bytes } = this.#heap;
    const near = bytes.filter(
      (_, i) => this.#toX(time[i]) <= x + 1 && this.#toX(time[i + 1] ?? time[i]) >= x - 1,
    );
    if (near.length === 0) return null;
    const highest = near.reduce((a, b) => Math.max(a, b));
    const [from, to] = this.#range;
    const moment = from + (x * (to - from)) / this.canvas.clientWidth;
    return [
      `${formatWeight(highest, "bytes")} in use`,
      `At ${formatMoment(moment, (to - from) / 1000)}`,
    ];
  }
}

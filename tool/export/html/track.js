// One thread's row of the timeline: how busy it was, and below that its waits, spans and instants.

import { element, styled } from "./dom.js";
import { formatDuration, formatMoment } from "./format.js";
import { labelOrigin, originOf } from "./palette.js";
import { NONE, addTo, functionName, idleThreads, profile, sum } from "./profile.js";
import { wholeThreadName } from "./threads.js";

const ACTIVITY_HEIGHT = 26;
const LANE_HEIGHT = 16;
const MOST_SPAN_LANES = 4;
const COLUMN_WIDTH = 6;
const DIAMOND = 4;
const LEAST_WAIT_WIDTH = 4;

export class Track {
  #samples;
  #lanes = [];
  #range = [0, 1];

  /** Takes one of `threadEvents`, and shows the samples that the table of stacks has a place for. */
  constructor({ thread, samples, waits, markers }, { places, fn }) {
    this.#samples = samples
      .filter(({ stack }) => places[stack] !== NONE)
      .map(({ time, weight, stack }) => ({ time, weight, fn: fn[places[stack]] }));
    this.#assignLanes(markers);
    if (waits.length > 0) this.#lanes.unshift(waits);
    this.canvas = styled(element("canvas", { "aria-hidden": "true" }), {
      height: `${this.#height}px`,
    });
    const { pid, tid } = profile.threads[thread];
    const name = element(
      "p",
      { title: `${wholeThreadName(thread)}, in process ${pid}` },
      `${wholeThreadName(thread)} `,
      element("span", { class: "quiet" }, `${tid || ""}${idleThreads.has(thread) ? " idle" : ""}`),
    );
    this.element = element("div", { class: "track" }, name, this.canvas);
  }

  get #height() {
    return ACTIVITY_HEIGHT + this.#lanes.length * LANE_HEIGHT + 2;
  }

  /** A span goes below those that enclose it; instants have the last lane. */
  #assignLanes(markers) {
    const ends = [];
    for (const span of markers.filter((marker) => marker.duration !== null)) {
      while (ends.at(-1) <= span.time) ends.pop();
      (this.#lanes[Math.min(ends.length, MOST_SPAN_LANES - 1)] ??= []).push(span);
      ends.push(span.time + span.duration);
    }
    const instants = markers.filter((marker) => marker.duration === null);
    if (instants.length > 0) this.#lanes.push(instants);
  }

  #scale() {
    const [from, to] = this.#range;
    const factor = this.canvas.clientWidth / (to - from);
    return (time) => (time - from) * factor;
  }

  /** A sample stands for the CPU time that led up to it, so it is spread over that much before it. */
  #drawActivity(pen, colours) {
    const toX = this.#scale();
    const columns = Array.from(
      { length: Math.ceil(this.canvas.clientWidth / COLUMN_WIDTH) },
      () => new Map(),
    );
    for (const { time, weight, fn } of this.#samples) {
      const start = Math.max(0, toX(time - weight) / COLUMN_WIDTH);
      const end = Math.min(columns.length, toX(time) / COLUMN_WIDTH);
      const origin = start < end && originOf(fn);
      for (let column = Math.floor(start); origin && column < end; column++) {
        addTo(columns[column], origin, Math.min(end, column + 1) - Math.max(start, column));
      }
    }
    columns.forEach((shares, column) => {
      const fullHeight = (ACTIVITY_HEIGHT - 4) / Math.max(1, sum([...shares.values()]));
      let top = ACTIVITY_HEIGHT;
      for (const [origin, share] of [...shares].sort((a, b) => a[0].hue - b[0].hue)) {
        top -= share * fullHeight;
        pen.fillStyle = colours.of(origin);
        pen.fillRect(column * COLUMN_WIDTH, top, COLUMN_WIDTH, share * fullHeight);
      }
    });
  }

  #drawLane(pen, colours, markers, top) {
    const toX = this.#scale();
    const width = this.canvas.clientWidth;
    const middle = top + LANE_HEIGHT / 2;
    let paintedTo = -Infinity;
    for (const [i, { time, duration, name, origin, isSampled }] of markers.entries()) {
      const [start, end] = [toX(time), toX(time + duration)];
      if (end < 0 || start > width + DIAMOND || Math.abs(end - paintedTo) < 1) continue;
      paintedTo = end;
      if (duration === null) {
        pen.fillStyle = colours.accent;
        pen.fill(
          new Path2D(
            `M${end} ${middle - DIAMOND}l${DIAMOND} ${DIAMOND}l-${DIAMOND} ${DIAMOND}l-${DIAMOND} -${DIAMOND}z`,
          ),
        );
        continue;
      }
      const left = Math.max(0, start);
      // Short waits are drawn low, so that many in a row do not pass for one long one.
      const isLow = isSampled || (origin && end - start < LEAST_WAIT_WIDTH);
      const drop = isLow ? LANE_HEIGHT / 2 : 1;
      pen.fillStyle = colours.of(origin ?? labelOrigin);
      pen.fillRect(
        left,
        top + drop,
        Math.max(1, Math.min(end, width) - left - 1),
        LANE_HEIGHT - drop,
      );
      const room = Math.min(end, width, toX(markers[i + 1]?.time ?? Infinity)) - left - 7;
      pen.fillStyle = colours.ink;
      if (!isLow && room > 14 && pen.measureText(name).width < room)
        pen.fillText(name, left + 3, middle + 1);
    }
  }

  draw(range, colours) {
    this.#range = range;
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.#height * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${colours.font}`;
    pen.textBaseline = "middle";
    this.#drawActivity(pen, colours);
    this.#lanes.forEach((markers, lane) =>
      this.#drawLane(pen, colours, markers, ACTIVITY_HEIGHT + lane * LANE_HEIGHT),
    );
  }

  #isAt(x, from, to, slack) {
    const toX = this.#scale();
    return toX(from) - slack <= x && x <= toX(to) + slack;
  }

  /** The span, wait or instant at a point of the canvas, if any. */
  eventAt(x, y) {
    const lane = this.#lanes[Math.floor((y - ACTIVITY_HEIGHT) / LANE_HEIGHT)];
    const within = (slack) =>
      lane?.findLast(({ time, duration }) => this.#isAt(x, time, time + duration, slack));
    return within(0) ?? within(DIAMOND);
  }

  /** The lines of a tooltip for a point of the canvas, or null. */
  describe(x, y) {
    const moment = (time) => `At ${formatMoment(time, (this.#range[1] - this.#range[0]) / 1000)}`;
    if (y < ACTIVITY_HEIGHT) {
      const sample = this.#samples.find(({ time, weight }) =>
        this.#isAt(x, time - weight, time, 0.5),
      );
      return sample ? [functionName(sample.fn), moment(sample.time)] : null;
    }
    const event = this.eventAt(x, y);
    if (!event) return null;
    const length = event.duration === null ? "" : `, for ${formatDuration(event.duration)}`;
    return [event.name, event.text, moment(event.time) + length];
  }
}

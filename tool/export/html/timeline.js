// The timeline: an axis, a track for each heap and thread, and the choice of a range of time.

import { byId, element, onKeys, onWidthChange, styled } from "./dom.js";
import { formatCount, formatMoment } from "./format.js";
import { HeapTrack } from "./heap.js";
import { canvasColours } from "./palette.js";
import { hasWaits, idleThreads, processOf, profile } from "./profile.js";
import { state, update, watch } from "./state.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { Track } from "./track.js";

const MOST_TRACKS = 16;
const MOST_HEAPS = 4;
const TICK_PIXELS = 90;
const LEAST_DRAG_PIXELS = 4;
const SHORTEST_RANGE = 100;

const host = byId("tracks");
const axis = element("div", { class: "axis", "aria-hidden": "true" });
const brush = element("div", { class: "brush", hidden: "" });
let end = SHORTEST_RANGE;
let tracks = [];

function idleLast(a, b) {
  return idleThreads.has(a.thread) - idleThreads.has(b.thread);
}

/** The threads that have events, busiest first. */
function gatherThreads() {
  const threads = profile.threads.map((_, thread) => ({
    thread,
    samples: [],
    waits: [],
    markers: [],
    busy: 0,
  }));
  const timed = profile.types.find(
    (type) => type.unit === "nanoseconds" && !hasWaits(type) && type.samples.time,
  )?.samples;
  timed?.time.forEach((time, i) => {
    if (time === null) return;
    const owner = threads[timed.thread[i]];
    owner.samples.push({ time, weight: timed.weight[i], stack: timed.stack[i] });
    owner.busy += timed.weight[i];
    end = Math.max(end, time);
  });
  for (const wait of profile.waits) {
    threads[wait.thread].waits.push(wait);
    end = Math.max(end, wait.time);
  }
  for (const marker of profile.markers) {
    threads[marker.thread].markers.push(marker);
    end = Math.max(end, marker.time + marker.duration);
  }
  for (const { samples, waits, markers } of threads) {
    waits.sort((a, b) => a.time - a.weight - (b.time - b.weight));
    samples.sort((a, b) => a.time - b.time);
    markers.sort((a, b) => a.time - b.time || b.duration - a.duration);
  }
  return threads
    .filter(({ samples, waits, markers }) => samples.length + waits.length + markers.length > 0)
    .sort((a, b) => idleLast(a, b) || b.busy - a.busy);
}

/** Largest first. */
function gatherHeaps() {
  for (const { time } of profile.heaps) end = Math.max(end, time.at(-1));
  return profile.heaps
    .map((heap) => ({ ...heap, peak: heap.bytes.reduce((a, b) => Math.max(a, b)) }))
    .sort((a, b) => b.peak - a.peak);
}

function shownRange() {
  return state.range ?? [0, end];
}

function drawAxis() {
  const [from, to] = shownRange();
  const least = ((to - from) * TICK_PIXELS) / Math.max(axis.clientWidth, TICK_PIXELS);
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * [1, 2, 5, 10].find((factor) => decade * factor >= least);
  axis.replaceChildren();
  for (let tick = Math.ceil(from / step); (tick + 0.4) * step < to; tick++) {
    const left = `${(100 * (tick * step - from)) / (to - from)}%`;
    axis.append(styled(element("span", {}, formatMoment(tick * step, step)), { left }));
  }
}

function draw() {
  const colours = canvasColours();
  drawAxis();
  for (const track of tracks) track.draw(shownRange(), colours);
  byId("whole-run").setAttribute("aria-disabled", !state.range);
}

/** Keeps the length, and moves the range to lie within the run. */
function showRange(from, length) {
  const kept = Math.max(length, SHORTEST_RANGE);
  const start = Math.max(0, Math.min(from, end - kept));
  update({ range: kept >= end ? null : [start, start + kept] });
}

/** Both arguments are in lengths of the present range. */
function adjust(shift, scale) {
  const [from, to] = shownRange();
  showRange(from + (to - from) * shift, (to - from) * scale);
}

function startPointer() {
  let anchor = null;
  const fractionAt = (event) => {
    const { left, width } = axis.getBoundingClientRect();
    return Math.max(0, Math.min(1, (event.clientX - left) / width));
  };
  const dragged = (event) => [
    Math.min(anchor, fractionAt(event)),
    Math.abs(anchor - fractionAt(event)),
  ];
  host.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.target.matches("canvas")) return;
    anchor = fractionAt(event);
    host.setPointerCapture(event.pointerId);
  });
  host.addEventListener("pointermove", (event) => {
    const lines = tracks
      .find((track) => track.canvas === event.target)
      ?.describe(event.offsetX, event.offsetY);
    if (lines) showTooltip(event.clientX, event.clientY, ...lines);
    else hideTooltip();
    if (anchor === null) return;
    const [left, width] = dragged(event).map((fraction) => fraction * axis.clientWidth);
    styled(brush, { left: `${axis.offsetLeft + left}px`, width: `${width}px` }).hidden = false;
  });
  host.addEventListener("pointerup", (event) => {
    if (anchor === null) return;
    const [shift, scale] = dragged(event);
    if (scale * axis.clientWidth >= LEAST_DRAG_PIXELS) adjust(shift, scale);
  });
  host.addEventListener("lostpointercapture", () => {
    anchor = null;
    brush.hidden = true;
  });
  host.addEventListener("pointerleave", hideTooltip);
}

function showTracks(threads, heaps) {
  const passed = threads.filter(({ thread }) => state.threads?.members.has(thread) ?? true);
  const shown = passed.slice(0, MOST_TRACKS).sort((a, b) => idleLast(a, b) || a.thread - b.thread);
  const processes = state.threads && new Set([...state.threads.members].map(processOf));
  const passedHeaps = heaps.filter(({ thread }) => processes?.has(processOf(thread)) ?? true);
  tracks = [
    ...passedHeaps.slice(0, MOST_HEAPS).map((heap) => new HeapTrack(heap)),
    ...shown.map((events) => new Track(events)),
  ];
  host.replaceChildren(axis, ...tracks.map((track) => track.element), brush);
  const note = byId("tracks-note");
  const cuts = [
    passed.length > MOST_TRACKS &&
      `The ${MOST_TRACKS} busiest of ${formatCount(passed.length)} threads.`,
    passedHeaps.length > MOST_HEAPS &&
      `The ${MOST_HEAPS} largest of ${formatCount(passedHeaps.length)} heaps.`,
  ].filter(Boolean);
  note.hidden = cuts.length === 0;
  note.textContent = `${cuts.join(" ")} The thread filter has the others.`;
}

export function startTimeline() {
  const threads = gatherThreads();
  const heaps = gatherHeaps();
  if (threads.length + heaps.length === 0) return;
  byId("timeline").hidden = false;
  startPointer();
  const wholeRun = () => update({ range: null });
  onKeys(host, {
    "+": () => adjust(0.25, 0.5),
    "=": () => adjust(0.25, 0.5),
    "-": () => adjust(-0.5, 2),
    ArrowLeft: () => adjust(-0.25, 1),
    ArrowRight: () => adjust(0.25, 1),
    Escape: wholeRun,
  });
  byId("whole-run").addEventListener("click", wholeRun);
  onWidthChange(host, draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  watch(["threads"], () => showTracks(threads, heaps));
  watch(["threads", "range"], draw);
}

/** Shows a span, or the moments around an instant, and takes the reader there. */
export function goToMarker({ time, duration }) {
  if (duration === null) showRange(time - end / 100, end / 50);
  else showRange(time, duration);
  host.focus();
}

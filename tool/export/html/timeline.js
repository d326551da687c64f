// The timeline: an axis, a track for each heap and thread, and the choice of a range of time.

import { byId, element, onClick, onKeys, onWidthChange, styled } from "./dom.js";
import {
  hasTimeline,
  idleLast,
  rangeWithin,
  runEnd,
  threadEvents,
  timedType,
  untimedPart,
} from "./events.js";
import { formatCount, formatMoment, joinPresent } from "./format.js";
import { HeapTrack } from "./heap.js";
import { canvasColours } from "./palette.js";
import { processOf, profile } from "./profile.js";
import { showEvent, state, update, subscribe } from "./state.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { Track } from "./track.js";

const FIRST_TRACKS = 16;
const MOST_HEAPS = 4;
const TICK_PIXELS = 90;
const LEAST_DRAG_PIXELS = 4;

const host = byId("tracks");
const axis = element("div", { class: "axis", "aria-hidden": "true" });
const brush = element("div", { class: "brush", hidden: "" });
const seams = element("div", { class: "seams" });
let tracks = [];

/** Largest first. */
function gatherHeaps() {
  return profile.heaps
    .map((heap) => ({ ...heap, peak: heap.bytes.reduce((a, b) => Math.max(a, b)) }))
    .sort((a, b) => b.peak - a.peak);
}

function shownRange() {
  return state.range ?? [0, runEnd];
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

/** Where one recording ends and the next begins. */
function drawSeams() {
  const [from, to] = shownRange();
  const pixels = profile.periodEnds
    .slice(0, -1)
    .filter((time) => from < time && time < to)
    .map((time) => Math.round((axis.clientWidth * (time - from)) / (to - from)));
  seams.replaceChildren(
    ...[...new Set(pixels)].map((left) => styled(element("div"), { left: `${left}px` })),
  );
}

function draw() {
  const colours = canvasColours();
  drawAxis();
  drawSeams();
  for (const track of tracks) track.draw(shownRange(), colours);
  byId("whole-run").setAttribute("aria-disabled", !state.range);
}

/** `shift` and `scale` are in lengths of the present range. */
function adjust(shift, scale, gesture) {
  const [from, to] = shownRange();
  const range = rangeWithin(from + (to - from) * shift, (to - from) * scale);
  update({ range: range[1] - range[0] < runEnd ? range : null }, gesture);
}

function trackOf(event) {
  return tracks.find((track) => track.canvas === event.target);
}

/** The span, wait or instant under the pointer, if any. */
function pointedEvent(event) {
  return trackOf(event)?.eventAt?.(event.offsetX, event.offsetY);
}

function startPointer() {
  let anchor = null;
  let pressed = null;
  const fractionAt = (event) => {
    const { left, width } = axis.getBoundingClientRect();
    return Math.max(0, Math.min(1, (event.clientX - left) / width));
  };
  const dragged = (event) => [
    Math.min(anchor, fractionAt(event)),
    Math.abs(anchor - fractionAt(event)),
  ];
  host.addEventListener("pointerdown", (event) => {
    pressed = pointedEvent(event);
    if (event.button !== 0 || !event.target.matches("canvas")) return;
    anchor = fractionAt(event);
    host.setPointerCapture(event.pointerId);
  });
  host.addEventListener("pointermove", (event) => {
    const lines = trackOf(event)?.describe(event.offsetX, event.offsetY);
    host.classList.toggle("pointing", Boolean(pointedEvent(event)));
    if (lines) showTooltip(event.target, event.clientX, event.clientY, ...lines);
    else hideTooltip();
    if (anchor === null) return;
    const [left, width] = dragged(event).map((fraction) => fraction * axis.clientWidth);
    styled(brush, { left: `${axis.offsetLeft + left}px`, width: `${width}px` }).hidden = false;
  });
  host.addEventListener("pointerup", (event) => {
    if (anchor === null) return;
    const [shift, scale] = dragged(event);
    hideTooltip();
    if (scale * axis.clientWidth < LEAST_DRAG_PIXELS) return;
    pressed = null;
    adjust(shift, scale);
  });
  onClick(host, () => pressed && showEvent(pressed));
  host.addEventListener("lostpointercapture", () => {
    anchor = null;
    brush.hidden = true;
  });
  host.addEventListener("pointerleave", hideTooltip);
}

function showTracks(heaps, untimed, most) {
  const passed = threadEvents.filter(({ thread }) => state.threads?.members.has(thread) ?? true);
  const shown = passed.slice(0, most).sort((a, b) => idleLast(a, b) || a.thread - b.thread);
  const processes = state.threads && new Set([...state.threads.members].map(processOf));
  const passedHeaps = heaps.filter(({ thread }) => processes?.has(processOf(thread)) ?? true);
  tracks = [
    ...passedHeaps.slice(0, MOST_HEAPS).map((heap) => new HeapTrack(heap)),
    ...shown.map((events) => new Track(events, state.table)),
  ];
  host.replaceChildren(axis, ...tracks.map((track) => track.element), seams, brush);
  byId("more-tracks").hidden = shown.length === passed.length;
  byId("more-tracks").textContent =
    `More threads (${formatCount(passed.length - shown.length)} left)`;
  byId("tracks-remark").textContent = joinPresent(" ", [
    untimed &&
      `${untimed} of the CPU time was recorded without a moment, so an empty stretch may not be idle.`,
    shown.some(({ waits }) => waits.length > 0) &&
      "Low bars are short waits, and each may stand for several.",
    passedHeaps.length > MOST_HEAPS &&
      `These are the ${MOST_HEAPS} largest of ${formatCount(passedHeaps.length)} heaps; the thread filter has the others.`,
    profile.periodEnds.length > 1 &&
      "Dashed lines part the recordings; the time between them is left out.",
  ]);
}

export function startTimeline() {
  if (!hasTimeline) return;
  const heaps = gatherHeaps();
  const untimed = timedType && untimedPart(timedType);
  byId("timeline").hidden = false;
  startPointer();
  const wholeRun = () => update({ range: null });
  const key = (shift, scale) => () => adjust(shift, scale, "range");
  onKeys(host, {
    "+": key(0.25, 0.5),
    "=": key(0.25, 0.5),
    "-": key(-0.5, 2),
    ArrowLeft: key(-0.25, 1),
    ArrowRight: key(0.25, 1),
    Escape: wholeRun,
  });
  onClick("whole-run", wholeRun);
  onWidthChange(host, draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  let most = FIRST_TRACKS;
  onClick("more-tracks", () => {
    showTracks(heaps, untimed, (most *= 2));
    draw();
    host.focus({ preventScroll: true });
  });
  subscribe(["threads", "table"], () => showTracks(heaps, untimed, most));
  subscribe(["threads", "table", "range"], draw);
}

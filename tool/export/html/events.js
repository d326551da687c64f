// What happened when: each thread's samples, waits and markers, and the ranges that they cover.

import { formatShare, formatWeight } from "./format.js";
import { originOfWait } from "./palette.js";
import { functionName, idleThreads, profile, sum } from "./profile.js";
import { choiceOfThread } from "./threads.js";

const SHORTEST_RANGE = 100;
/** Every run has a little CPU time without a timestamp, from its start and its end. */
const NOTABLE_UNTIMED_SHARE = 0.02;

/** The type that the tracks draw, if any. */
export const timedType = profile.types.find(
  (type) => type.unit === "nanoseconds" && !type.hasWaits && type.samples.time,
);

/** How much of a type is on no track, as after a kill or when the timeline was full; or "". */
export function untimedPart({ unit, samples: { weight, time } }) {
  const [part, whole] = [sum(weight.filter((_, i) => time[i] === null)), sum(weight)];
  if (part < NOTABLE_UNTIMED_SHARE * whole) return "";
  return `${formatWeight(part, unit)} (${formatShare(part, whole)})`;
}

export const runEnd = Math.max(profile.periodEnds.at(-1), SHORTEST_RANGE);

/** Waits as spans. Those with one cause and caller that follow each other closely become one. */
function spansOfWaits(waits) {
  const spans = [];
  const latest = new Map();
  for (const { thread, time, weight, cause, caller } of waits) {
    const name = `${functionName(caller)}: ${cause}`;
    const last = latest.get(name);
    if (last && time - weight * 1.1 <= last.time + last.duration) {
      last.duration = Math.max(last.duration, time - last.time);
    } else {
      const origin = originOfWait(cause);
      spans.push({ thread, time: time - weight, duration: weight, name, text: "Waiting", origin });
      latest.set(name, spans.at(-1));
    }
  }
  return spans;
}

export function idleLast(a, b) {
  return idleThreads.has(a.thread) - idleThreads.has(b.thread);
}

function gatherThreads() {
  const threads = profile.threads.map((_, thread) => ({
    thread,
    samples: [],
    waits: [],
    markers: [],
    busy: 0,
  }));
  const timed = timedType?.samples;
  timed?.time.forEach((time, i) => {
    if (time === null) return;
    const owner = threads[timed.thread[i]];
    owner.samples.push({ time, weight: timed.weight[i], stack: timed.stack[i] });
    owner.busy += timed.weight[i];
  });
  for (const wait of profile.waits) threads[wait.thread].waits.push(wait);
  for (const marker of profile.markers) threads[marker.thread].markers.push(marker);
  for (const own of threads) {
    own.waits = spansOfWaits(own.waits.sort((a, b) => a.time - a.weight - (b.time - b.weight)));
    own.samples.sort((a, b) => a.time - b.time);
    own.markers.sort((a, b) => a.time - b.time || b.duration - a.duration);
  }
  return threads
    .filter(({ samples, waits, markers }) => samples.length + waits.length + markers.length > 0)
    .sort((a, b) => idleLast(a, b) || b.busy - a.busy);
}

/** { thread, samples, waits, markers }, each in the order of time. The busiest thread is first. */
export const threadEvents = gatherThreads();

export const hasTimeline = threadEvents.length + profile.heaps.length > 0;

/** Keeps the length if it can, and moves the range to lie within the run. */
export function rangeWithin(from, length) {
  const kept = Math.round(Math.min(Math.max(length, SHORTEST_RANGE), runEnd));
  const start = Math.round(Math.max(0, Math.min(from, runEnd - kept)));
  return [start, start + kept];
}

/** The filters that show a span's thread during the span, or an instant's around it. */
export function filtersOfEvent({ thread, time, duration }) {
  const from = duration === null ? time - runEnd / 100 : time;
  const length = duration === null ? runEnd / 50 : duration + Math.min(0, time);
  return { threads: choiceOfThread(thread), range: rangeWithin(from, length) };
}

/** The marker or wait that has just these filters, if any. */
export function eventOfFilters({ threads, range }) {
  const isIt = (event) => {
    const [from, to] = filtersOfEvent(event).range;
    return from === range[0] && to === range[1];
  };
  return threadEvents
    .filter(({ thread }) => choiceOfThread(thread) === threads)
    .flatMap(({ markers, waits }) => [...markers, ...waits])
    .find(isIt);
}

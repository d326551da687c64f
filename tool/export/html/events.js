// What happened when: each thread's samples, waits and markers, and the ranges that they cover.

import { formatShare, formatWeight } from "./format.js";
import { blockingType, idleThreads, profile, sum } from "./profile.js";
import { choiceOfThread, wholeThread } from "./threads.js";
import { spansOfWaits } from "./waits.js";

const SHORTEST_RANGE = 100;
/** Every run has a little CPU time without a timestamp, from its start and its end. */
const NOTABLE_UNTIMED_SHARE = 0.02;

/** The type that the tracks draw, if any. */
export const timedType = profile.types.find(
  (type) =>
    type.unit === "nanoseconds" && !type.hasWaits && type !== blockingType && type.samples.time,
);

/** How much of a type is on no track, as after a kill or when the timeline was full; or "". */
export function untimedPart({ unit, samples: { weight, time } }) {
  const [part, whole] = [sum(weight.filter((_, i) => time[i] === null)), sum(weight)];
  if (part < NOTABLE_UNTIMED_SHARE * whole) return "";
  return `${formatWeight(part, unit)} (${formatShare(part, whole)})`;
}

export const runEnd = Math.max(profile.periodEnds.at(-1), SHORTEST_RANGE);

export function idleLast(a, b) {
  return idleThreads.has(a.thread) - idleThreads.has(b.thread);
}

/**
 * A thread matters if it leads in any one thing: CPU time, waiting for locks, blocking others, other
 * system calls, or markers. So each thread gets the best of its places in those.
 */
function sortByInterest(threads) {
  const weight = (events) => sum(events.map((event) => event.weight));
  const places = new Map();
  for (const score of [
    ({ samples }) => weight(samples),
    ({ waits }) => weight(waits.filter(({ lock }) => lock)),
    ({ blocking }) => weight(blocking),
    ({ waits }) => weight(waits.filter(({ lock, cause }) => !lock && !cause.startsWith("["))),
    ({ markers }) => markers.length,
  ]) {
    threads
      .map((own) => ({ thread: own.thread, points: score(own) }))
      .filter(({ points }) => points > 0)
      .sort((a, b) => idleLast(a, b) || b.points - a.points)
      .forEach(({ thread }, i) => places.set(thread, Math.min(i, places.get(thread) ?? i)));
  }
  const placeOf = ({ thread }) => places.get(thread) ?? threads.length;
  return threads.sort((a, b) => idleLast(a, b) || placeOf(a) - placeOf(b));
}

function timedSamples(type) {
  const { time = [], thread, weight, stack } = type?.samples ?? {};
  return time.flatMap((at, i) =>
    at === null ? [] : [{ time: at, thread: thread[i], weight: weight[i], stack: stack[i] }],
  );
}

function gatherThreads() {
  const threads = new Map();
  for (const [key, events] of Object.entries({
    samples: timedSamples(timedType),
    blocking: timedSamples(blockingType),
    waits: profile.waits,
    markers: profile.markers.map((marker) => ({
      ...marker,
      kind: marker.duration === null ? "Around" : "Span",
    })),
  })) {
    for (const event of events.sort((a, b) => a.time - b.time || b.duration - a.duration)) {
      const thread = wholeThread(event.thread);
      if (!threads.has(thread))
        threads.set(thread, { thread, samples: [], blocking: [], waits: [], markers: [] });
      threads.get(thread)[key].push(event);
    }
  }
  const drawn = [...threads.values()].filter(
    ({ samples, waits, markers }) => samples.length + waits.length + markers.length > 0,
  );
  return sortByInterest(drawn).map((own) => ({ ...own, waits: spansOfWaits(own.waits) }));
}

/** { thread, samples, waits, markers }, each in the order of time. Those that matter most are first. */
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

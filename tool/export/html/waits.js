// A thread's waits as spans that do not overlap.

import { originOfWait } from "./palette.js";
import { groups, processOf, profile, readableName } from "./profile.js";

const NO_CPU = "[no cpu]";
/** The runtime looks at a thread this often, and less often the more threads are busy. */
const USUAL_INTERVAL = 4e6;
const LEAST_WAITS_IF_BUSY = 8;

/**
 * A look gives the wait that it meets all the time since the last look. So a wait up to about this
 * long may stand for several. The profile does not have the interval, but busy threads show it.
 */
function longestSampledWait(waits) {
  const intervals = groups(waits, ({ thread }) => thread)
    .filter(({ length }) => length >= LEAST_WAITS_IF_BUSY)
    .map((own) => own.map(({ time }) => time).sort((a, b) => a - b))
    .map((times) => (times.at(-1) - times[0]) / times.length);
  const interval = intervals.reduce((a, b) => Math.min(a, b), USUAL_INTERVAL * intervals.length);
  return 2.5 * Math.max(interval, 2 * USUAL_INTERVAL);
}

const sampledUpTo = new Map(
  groups(
    profile.waits.filter(({ cause }) => cause !== NO_CPU),
    ({ thread }) => processOf(thread),
  ).map((waits) => [processOf(waits[0].thread), longestSampledWait(waits)]),
);

function spanOf({ thread, stack, cause, caller, lock }, time, duration) {
  const isSampled = duration < (sampledUpTo.get(processOf(thread)) ?? Infinity);
  const name = `${readableName(caller)}: ${cause}`;
  const what = lock ? `Waiting for ${lock}` : "Waiting";
  const text = isSampled ? `${what}, perhaps in several shorter waits` : what;
  const origin = originOfWait(cause);
  return { kind: "Wait", thread, time, duration, name, text, stack, caller, origin, isSampled };
}

/**
 * A wait reaches back by its weight, which is an estimate, but not past the end of the one before.
 * Time without a CPU is known only as an amount, so it takes the room that the others leave.
 * A checkpoint cuts a long wait into parts that meet exactly, and those are joined.
 */
export function spansOfWaits(waits) {
  const isSeen = ({ cause }) => cause !== NO_CPU;
  let seenUntil = 0;
  const floored = waits
    .toSorted((a, b) => a.time - b.time || isSeen(a) - isSeen(b))
    .map((wait) => {
      const floor = seenUntil;
      if (isSeen(wait)) seenUntil = wait.time;
      return { wait, floor };
    });
  const placed = [];
  for (const { wait, floor } of floored.reverse()) {
    const next = placed.at(-1);
    const to = Math.min(wait.time, next?.from ?? Infinity);
    const from = Math.max(to - wait.weight, floor);
    if (next?.wait.stack === wait.stack && next.wait.time - next.wait.weight === wait.time)
      Object.assign(next, { wait, from });
    else if (from < to) placed.push({ wait, from, to });
  }
  return placed.reverse().map(({ wait, from, to }) => spanOf(wait, from, to - from));
}

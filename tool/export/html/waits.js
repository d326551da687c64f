// A thread's waits as spans that do not overlap.

import { originOfWait } from "./palette.js";
import { readableName } from "./profile.js";

const NO_CPU = "[no cpu]";

/** A look gives the wait that it meets all the time since the last look, which may be other waits'. */
function spanOf({ thread, since, stack, cause, caller, lock }, time, duration) {
  const isSampled = cause === NO_CPU || since > time + duration / 2;
  const name = `${readableName(caller)}: ${cause}`;
  const what = lock ? `Waiting for ${lock}` : "Waiting";
  const text = isSampled ? `${what}, perhaps in several shorter waits` : what;
  const origin = originOfWait(cause);
  return { kind: "Wait", thread, time, duration, name, text, stack, caller, origin, isSampled };
}

/**
 * A wait reaches back by its weight, which is an estimate, but not past the end of the one before.
 * Time without a CPU is known only as an amount, so it takes the room that the others leave.
 * A checkpoint cuts a long wait into parts, which are joined again.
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
    if (next?.wait.since === wait.since && next.wait.stack === wait.stack) next.from = from;
    else if (from < to) placed.push({ wait, from, to });
  }
  return placed.reverse().map(({ wait, from, to }) => spanOf(wait, from, to - from));
}

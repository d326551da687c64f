// What the samples weigh within a range of time, as tool/model/moments.c counts it for --range.

import { addTo, blockingType, cpuType, profile, waitType } from "./profile.js";
import { wholeThread } from "./threads.js";

/** A wait may be long, so only its part in the range counts. Other samples count by their moment. */
function cutTo([from, to], { time, weight, isWait }) {
  return time.map((end, i) => {
    if (end === null) return 0;
    if (isWait?.[i]) return Math.max(0, Math.min(end, to) - Math.max(end - weight[i], from));
    return end < from || end > to ? 0 : weight[i];
  });
}

/** The time that the samples give each thread. One with no id may be many, and is left out. */
function timeUsed(range) {
  const used = new Map();
  for (const { samples } of [cpuType, waitType].filter((type) => type?.samples.time)) {
    cutTo(range, samples).forEach((weight, i) => {
      const thread = samples.thread[i];
      if (profile.threads[thread].tid !== null) addTo(used, wholeThread(thread), weight);
    });
  }
  return used;
}

/**
 * The weight of each sample of a type. Weights are estimates, so those of a thread may add up to
 * more than the range lasts. Then they all shrink alike. Blocking is other threads' time.
 */
export function weightsWithin(range, type) {
  const { samples } = type;
  if (!range || !samples.time) return samples.weight;
  const used = type === blockingType ? new Map() : timeUsed(range);
  return cutTo(range, samples).map((weight, i) => {
    const room = (range[1] - range[0]) / (used.get(wholeThread(samples.thread[i])) ?? 0);
    return Math.floor(weight * Math.min(1, room));
  });
}

// The top of the page: what was profiled, its totals, and what was lost.

import { byId, element, fillFigures } from "./dom.js";
import { formatDuration, formatShare, formatWeight, plural, typeTitle } from "./format.js";
import { NONE, functionName, processOf, profile, stackFunction, sum } from "./profile.js";

const LOSSY_ROOTS = new Map([
  ["[discarded]", "is in stacks that a full table gave up. Raise MCOUNT_STACKS to keep them."],
  [
    "[truncated]",
    "is in stacks whose outer frames are missing. If they were too deep, raise MCOUNT_DEPTH.",
  ],
  ["[unknown]", "was seen by no sample."],
]);

/** Below this share, a row in the tables says enough. */
const NOTABLE_SHARE = 0.01;

function subtitle() {
  const threads = profile.threads.filter((thread) => thread.tid || thread.name).length;
  const processes = new Set([...profile.threads.keys()].map(processOf)).size;
  const date = new Date(profile.startMilliseconds);
  return [
    profile.startMilliseconds &&
      date.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }),
    profile.duration && `${formatDuration(profile.duration)} by the clock`,
    processes > 1 && plural(processes, "process", "processes"),
    threads && plural(threads, "thread"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function weightLosses() {
  const roots = new Int32Array(stackFunction.length);
  profile.stacks.parent.forEach((parent, stack) => {
    roots[stack] = parent === NONE ? stackFunction[stack] : roots[parent];
  });
  const losses = [];
  for (const type of profile.types.filter(({ name }) => !name.endsWith("_objects"))) {
    const { stack, weight } = type.samples;
    const whole = sum(weight);
    for (const [name, explanation] of LOSSY_ROOTS) {
      const lost = sum(weight.filter((_, i) => functionName(roots[stack[i]]) === name));
      if (lost === 0 || (name !== "[discarded]" && lost < whole * NOTABLE_SHARE)) continue;
      const amount = `${formatWeight(lost, type.unit)} (${formatShare(lost, whole)})`;
      losses.push(`${typeTitle(type)}: ${amount}, shown as ${name}, ${explanation}`);
    }
  }
  return losses;
}

/** The heap's peak has the resident memory beside it, so that what the log misses is noticed. */
function figuresOf(type) {
  const total = formatWeight(sum(type.samples.weight), type.unit);
  if (type.name !== "peak_space") return [[typeTitle(type), total]];
  const isSum = new Set(type.samples.thread.map(processOf)).size > 1;
  const heap = [isSum ? "Sum of peak heaps" : typeTitle(type), total];
  if (profile.peakResident === null) return [heap];
  const title = isSum ? "Largest peak resident" : "Peak resident";
  return [heap, [title, formatWeight(profile.peakResident, "bytes")]];
}

export function startSummary() {
  document.title = `${profile.title} · mcount report`;
  byId("title").textContent = profile.title;
  byId("subtitle").textContent = subtitle();
  fillFigures(byId("figures"), profile.types.flatMap(figuresOf));
  const losses = [...profile.losses, ...weightLosses()];
  byId("loss-list").replaceChildren(...losses.map((loss) => element("li", {}, loss)));
  byId("losses").hidden = losses.length === 0;
}

// The top of the page: what was profiled, and its totals.

import { changeFigure } from "./comparison.js";
import { byId, fillFigures } from "./dom.js";
import { hasTimeline, runEnd } from "./events.js";
import { formatCount, formatDuration, formatWeight, joinPresent, plural } from "./format.js";
import { comparison, processOf, profile, sum } from "./profile.js";
import { threadChoices } from "./threads.js";

function dateOf({ startMilliseconds }) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  return startMilliseconds && new Date(startMilliseconds).toLocaleString("en-GB", style);
}

/** As many as the command counts. The thread filter has only those that left some weight. */
function describeThreads() {
  const listed = threadChoices.filter(({ isOneThread }) => isOneThread).length;
  const count = Math.max(profile.threadCount, listed);
  const some = listed > 0 && listed < count ? ` (${formatCount(listed)} with samples)` : "";
  return count > 0 && plural(count, "thread") + some;
}

function describeRun() {
  const isSpread = hasTimeline && runEnd > 1.1 * profile.duration;
  const spread = isSpread ? `, spread over ${formatDuration(runEnd)}` : "";
  return [
    dateOf(profile),
    profile.duration && `${formatDuration(profile.duration)} by the clock${spread}`,
    profile.runs > 1 && plural(profile.runs, "run"),
    profile.processCount > profile.runs && plural(profile.processCount, "process", "processes"),
    describeThreads(),
    profile.usage,
  ];
}

function describeSides() {
  return comparison.sides.map(
    (side, i) => `${i ? "New" : "Old"}: ${[side.path, dateOf(side)].filter(Boolean).join(", ")}`,
  );
}

function comparedFiguresOf(type) {
  const { weight, thread } = type.samples;
  const pair = [0, 1].map((side) => sum(weight.filter((_, i) => thread[i] === side)));
  return [[type.title, changeFigure(type, pair)]];
}

/** Resident memory is shown beside the heap's peak, to reveal memory that the log misses. */
function figuresOf(type) {
  const total = formatWeight(sum(type.samples.weight), type.unit);
  if (!type.isPeak) return [[type.title, total]];
  const isSum = new Set(type.samples.thread.map(processOf)).size > 1;
  const heap = [isSum ? "Sum of peak heaps" : type.title, total];
  if (profile.peakResident === null) return [heap];
  const title = isSum ? "Largest peak resident" : "Peak resident";
  return [heap, [title, formatWeight(profile.peakResident, "bytes")]];
}

export function startSummary() {
  const brand = comparison ? "mcount diff" : "mcount report";
  document.title = `${profile.title} · ${brand}`;
  byId("brand").textContent = brand;
  byId("title").textContent = profile.title;
  byId("subtitle").textContent = joinPresent(" · ", [
    ...(comparison ? describeSides() : describeRun()),
    profile.filters && `filtered by ${profile.filters}`,
  ]);
  fillFigures(byId("figures"), profile.types.flatMap(comparison ? comparedFiguresOf : figuresOf));
  // Lines move between versions, so a comparison has none.
  byId("by-line").hidden = Boolean(comparison);
}

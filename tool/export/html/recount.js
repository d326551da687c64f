// The command wrote its remarks for the whole profile. This makes them true of what the page's
// filters leave.

import { margin } from "./comparison.js";
import { formatShare, plural, sentence } from "./format.js";
import { comparison, profile, sum } from "./profile.js";
import { state } from "./state.js";

/** Whether the filters have taken any weight away. */
export function isPart() {
  const { type, view } = state;
  return sum((view.sides ?? [view]).map(({ whole }) => whole)) < sum(type.samples.weight);
}

/** `weights` is by sample. */
function weightOfStacks(stacks, weights) {
  const wanted = new Set(stacks);
  return sum(weights.filter((_, i) => wanted.has(state.type.samples.stack[i])));
}

/** As sampling_count() and sampling_margin() of the command. */
function describeMargin({ stacks }) {
  const { type, view } = state;
  const share = weightOfStacks(stacks, view.passed) / weightOfStacks(stacks, type.samples.weight);
  if (!share) return null;
  const count = Math.max(1, Math.round(profile.sampleCount * share));
  const points = Math.min(100, profile.sampleMargin * Math.sqrt(profile.sampleCount / count));
  const off = Math.max(points, 0.1).toFixed(points < 10 ? 1 : 0);
  return `About ${plural(count, "sample")}: a share may be off by ${off} points.`;
}

/** As add_margin() of `mcount diff`. */
function describeChance({ type, view }) {
  const [old, now] = view.sides.map(({ whole }) => whole);
  const chance = margin(type, [old / 2, now / 2]);
  if (old === 0) return null;
  return chance >= old
    ? "Time is sampled, and these runs are too short to compare."
    : `Time is sampled: by chance, a large function may change by ${formatShare(chance, old)} of the old total.`;
}

/** One of the command's remarks as it applies to the view; null if it does not. */
function textOf({ code, text, isOfWhole, part }) {
  const { view, table } = state;
  if (code === "margin" && isPart())
    return comparison ? describeChance(state) : describeMargin(part);
  if (code === "margin" || !part) return isOfWhole && isPart() ? null : text;
  const { stacks, functions } = part;
  if (functions.every((fn) => table.isHidden[fn])) return null;
  const self = () => sum(functions.map((fn) => view.self[fn]));
  const weight = stacks.length > 0 ? weightOfStacks(stacks, view.passed) : self();
  return weight > 0 ? text.replace(/^\S+/, formatShare(weight, view.whole)) : null;
}

export function sentences(remarks) {
  return remarks.map(textOf).filter(Boolean).map(sentence);
}

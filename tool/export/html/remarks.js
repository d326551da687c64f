// What the figures cover, how far they can be trusted, and why there are none.

import { analyse } from "./analysis.js";
import { describeChange } from "./comparison.js";
import { byId, element } from "./dom.js";
import { untimedPart } from "./events.js";
import {
  clipped,
  formatDuration,
  formatRange,
  formatShare,
  formatWeight,
  joinPresent,
  plural,
} from "./format.js";
import { matchesAnything } from "./narrow.js";
import {
  callsType,
  comparison,
  cpuType,
  hasCalls,
  idleThreads,
  profile,
  sum,
  wallType,
} from "./profile.js";
import { isPart, sentences } from "./recount.js";
import { hasCutStacks, state, subscribe } from "./state.js";
import { wholeThread } from "./threads.js";

const FOCUS_ON_SELF = "Without stacks, a focus keeps only self weight, and not that of callees.";

function lacksStacks() {
  const { type } = state;
  return !type.hasStacks && type !== callsType && type.samples.weight.length > 0;
}

function isByThread() {
  return state.threads && (state.threads.isProcess || state.type !== callsType);
}

function isByRange() {
  return state.range && state.type.samples.time;
}

function whyRangeIsEmpty({ type, table, threads, range }) {
  if (type === cpuType && wallType && analyse(wallType, table, threads?.members, range).whole > 0)
    return `The measure “${wallType.title}” shows the waiting here.`;
  const untimed = untimedPart(type);
  if (untimed) return `${untimed} was recorded without a moment, and may belong here.`;
  return type === cpuType && type.grain > 0
    ? `A thread gets one sample for about each ${formatDuration(type.grain)} that it runs.`
    : "";
}

/** Why the view has no weight. */
export function whyEmpty() {
  const { type, focus, hide, mine } = state;
  if (comparison && type.samples.weight.length === 0) return "Neither profile has any of this.";
  if (type.samples.weight.length === 0)
    return sentences(type.absence).join(" ") || `Nothing passed ${profile.filters}.`;
  const filters = [
    isByThread() && (state.threads.isProcess ? "process filter" : "thread filter"),
    isByRange() && "range",
    focus.length > 0 && "focus",
    hide.length > 0 && type === callsType && "hide filter",
    mine && type === callsType && "filter for your own code",
  ].filter(Boolean);
  return joinPresent(" ", [
    `No sample passes the ${new Intl.ListFormat("en-GB").format(filters)}.`,
    `Clear ${filters.length > 1 ? "them" : "it"} to see the rest.`,
    isByRange() && whyRangeIsEmpty(state),
    focus.length > 0 && lacksStacks() && FOCUS_ON_SELF,
  ]);
}

function countIdleThreads({ type, view }) {
  const shown = type.samples.thread.filter(
    (thread, i) => view.passed[i] && idleThreads.has(thread),
  );
  return new Set(shown.map(wholeThread)).size;
}

function caveats() {
  const { type, threads, range, view, hide, mine } = state;
  const whole = sum(type.samples.weight);
  const idle = type.hasWaits && !comparison && !threads?.isOneThread && countIdleThreads(state);
  return [
    !comparison &&
      view.whole > 0 &&
      isPart() &&
      `That is ${formatShare(view.whole, whole)} of ${formatWeight(whole, type.unit)}.`,
    type === callsType && "Each call is a stack of two: the caller and the callee.",
    hasCalls &&
      threads &&
      !threads.isProcess &&
      "Calls are not counted by thread: they are the whole process's.",
    hasCalls &&
      hasCutStacks() &&
      "Calls have no stacks, so they are filtered by caller and callee alone.",
    (mine || hide.length > 0) &&
      lacksStacks() &&
      "Without stacks, hidden weight goes to [hidden], and not to its callers.",
    state.focus.length > 0 && lacksStacks() && FOCUS_ON_SELF,
    idle && `That includes ${plural(idle, "idle thread")}, which the thread filter can leave out.`,
    range && !type.samples.time && "This measure has no times, so it covers the whole run.",
    range && type.samples.time?.includes(null) && "Samples that have no time are left out.",
    isByRange() && hasCalls && "Calls have no times: they cover the whole run.",
  ].filter(Boolean);
}

function drawScope() {
  const { type, threads, range, view } = state;
  const wholes = view.sides?.map((side) => side.whole);
  const amount = wholes ? describeChange(type, wholes) : formatWeight(view.whole, type.unit);
  const where = comparison ? "" : ` in ${isByThread() ? threads.title : "all threads"}`;
  const when = isByRange() ? `, from ${formatRange(range)}` : "";
  byId("scope").replaceChildren(
    element("strong", {}, `${type.title}: ${amount}`),
    [`${where}${when}.`, ...caveats()].join(" "),
  );
  byId("remarks").textContent = sentences(type.remarks.filter(({ warns }) => !warns)).join(" ");
}

function fillNotice(id, texts) {
  byId(id).hidden = texts.length === 0;
  byId(id)
    .querySelector("ul")
    .replaceChildren(...texts.map((text) => element("li", {}, text)));
}

function unmatched(key) {
  const cause = "no function, file or module matches (letter case and spaces count)";
  return state[key]
    .filter((term) => term.kind === "pattern" && !matchesAnything(term))
    .map(({ value }) => `The pattern ${clipped(value, 100)}: ${cause}.`);
}

function drawWarnings() {
  const { type, view } = state;
  fillNotice("warnings", [
    ...(view.whole === 0 ? [whyEmpty()] : []),
    ...sentences(type.samples.weight.length > 0 ? type.absence : []),
    ...["focus", "hide"].flatMap(unmatched),
    ...sentences(type.remarks.filter(({ warns }) => warns)),
    ...profile.warnings,
  ]);
}

export function startRemarks() {
  subscribe(["view"], drawScope);
  subscribe(["view"], drawWarnings);
  subscribe(["faults"], () => fillNotice("faults", state.faults));
}

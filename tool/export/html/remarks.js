// What the figures cover, how far they can be trusted, and why there are none. The command wrote
// what holds for the whole profile; this adds what follows from the page's own filters.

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
  sentence,
} from "./format.js";
import { matchesAnything } from "./narrow.js";
import { callsType, comparison, hasCalls, idleThreads, profile, sum } from "./profile.js";
import { hasCutStacks, state, subscribe } from "./state.js";

function isByThread() {
  return state.threads && (state.threads.isProcess || state.type !== callsType);
}

function isByRange() {
  return state.range && state.type.samples.time;
}

/** The command's advice may name options, which the page does not have. */
function fromCommand(remarks) {
  const text = remarks.map((remark) => sentence(remark.text)).join(" ");
  return remarks.some((remark) => remark.namesOptions)
    ? `${text} The options are those of 'mcount report'.`
    : text;
}

function whyRangeIsEmpty(type) {
  const untimed = untimedPart(type);
  if (untimed) return `${untimed} was recorded without a moment, and may belong here.`;
  return type.isCpu && type.grain > 0
    ? `A thread gets one sample for about each ${formatDuration(type.grain)} that it runs.`
    : "";
}

/** Why the view has no weight. */
export function whyEmpty() {
  const { type, focus, hide, mine } = state;
  if (comparison && type.samples.weight.length === 0) return "Neither profile has any of this.";
  if (type.samples.weight.length === 0)
    return fromCommand(type.absence) || `Nothing passed ${profile.filters}.`;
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
    isByRange() && whyRangeIsEmpty(type),
  ]);
}

function caveats() {
  const { type, threads, range, view } = state;
  const whole = sum(type.samples.weight);
  const isPart = !comparison && view.whole > 0 && view.whole < whole;
  return [
    isPart && `That is ${formatShare(view.whole, whole)} of ${formatWeight(whole, type.unit)}.`,
    isPart &&
      type.isCpu &&
      profile.sampleCount &&
      `It rests on about ${plural(Math.max(1, Math.round((profile.sampleCount * view.whole) / whole)), "sample")}.`,
    type === callsType && "Each call is a stack of two: the caller and the callee.",
    hasCalls &&
      threads &&
      !threads.isProcess &&
      "Calls are not counted by thread: they are the whole process's.",
    hasCalls &&
      hasCutStacks() &&
      !type.remarks.some((remark) => remark.code === "filtered_calls") &&
      "Calls have no stacks, so they are filtered by caller and callee alone.",
    type.hasWaits &&
      !threads &&
      idleThreads.size > 0 &&
      `That includes ${plural(idleThreads.size, "idle thread")}, which the thread filter can leave out.`,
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
  const text = fromCommand(type.remarks.filter((remark) => !remark.warns));
  const isFiltered = isByThread() || isByRange() || state.focus.length > 0;
  byId("remarks").textContent = isFiltered && text ? `Without this page's filters: ${text}` : text;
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
    .filter((pattern) => !matchesAnything(pattern))
    .map((pattern) => `${key}=${clipped(pattern, 100)}: ${cause}`);
}

function drawWarnings() {
  const { type, view } = state;
  fillNotice("warnings", [
    ...(view.whole === 0 ? [whyEmpty()] : []),
    ...(type.samples.weight.length > 0 ? type.absence : []).map((remark) => remark.text),
    ...["focus", "hide"].flatMap(unmatched),
    ...type.remarks.filter((remark) => remark.warns).map((remark) => remark.text),
    ...profile.warnings,
  ]);
}

export function startRemarks() {
  subscribe(["view"], drawScope);
  subscribe(["view"], drawWarnings);
  subscribe(["faults"], () => fillNotice("faults", state.faults));
}

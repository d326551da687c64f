// What the reader has chosen, and what follows from it. Views change it with update(), and redraw
// from subscribe(). Only the number of rows shown is a view's own; the address has all else.

import { USUAL_CHOICES, readAddress, writeAddress } from "./address.js";
import { analyse, compare, firstChoice, hasPart } from "./analysis.js";
import { filtersOfEvent } from "./events.js";
import { narrowStacks } from "./narrow.js";
import { NONE, comparison, profile, waitType, wallType } from "./profile.js";

export const state = {
  ...USUAL_CHOICES,
  /** What was wrong with the address. */
  faults: [],
  /** The stacks that focus, hide and mine leave. */
  table: null,
  /** The figures that all the filters leave. */
  view: null,
  /** Null, or for each function whether the search matches it. */
  matches: null,
  /** The function whose callers, callees and source are shown: the picked one, if the view has it. */
  chosen: null,
};

function findMatches() {
  const text = state.search.trim().toLowerCase();
  return text ? profile.functions.name.map((name) => name.toLowerCase().includes(text)) : null;
}

function makeView() {
  const { type, table, threads, range } = state;
  return comparison ? compare(type, table) : analyse(type, table, threads?.members, range);
}

/** Each is [key, what it follows from, how], in the order that they depend on each other. */
const CONSEQUENCES = [
  ["table", ["focus", "hide", "mine"], () => narrowStacks(state.focus, state.hide, state.mine)],
  ["view", ["table", "type", "threads", "range"], makeView],
  ["matches", ["search"], findMatches],
  [
    "chosen",
    ["view", "picked"],
    () => (hasPart(state.view, state.picked) ? state.picked : firstChoice(state.view)),
  ],
];

const subscribers = [];
let lastGesture = null;
let aroundRedraws = (redraw) => redraw();

/** `redraw` gets the set of all keys that changed. */
export function subscribe(keys, redraw) {
  subscribers.push({ keys, redraw });
}

/** `wrapper` gets a function that redraws all that a change touches, and must call it. */
export function wrapRedraws(wrapper) {
  aroundRedraws = wrapper;
}

function apply(choices, faults) {
  const differs = (key) => writeAddress(choices, [key]) !== writeAddress(state, [key]);
  const changed = new Set(Object.keys(choices).filter((key) => !state.view || differs(key)));
  for (const key of changed) state[key] = choices[key];
  if (faults.length + state.faults.length > 0) changed.add("faults");
  state.faults = faults;
  for (const [key, causes, find] of CONSEQUENCES) {
    if (!causes.some((cause) => changed.has(cause))) continue;
    state[key] = find();
    changed.add(key);
  }
  aroundRedraws(() => {
    for (const { keys, redraw } of subscribers)
      if (keys.some((key) => changed.has(key))) redraw(changed);
  });
}

/** Each update is a step for Back. A run of them with one `gesture`, such as typing, is one step. */
export function update(choices, gesture = null) {
  apply("picked" in choices ? { line: null, ...choices } : choices, []);
  const address = new URL(location.href);
  address.hash = writeAddress(state);
  if (address.hash === location.hash) return;
  try {
    if (gesture && gesture === lastGesture) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
    lastGesture = gesture;
  } catch (error) {
    // Browsers refuse this in a sandboxed frame, or when it comes very often. The view still works.
    if (error.name !== "SecurityError") throw error;
  }
}

export function followAddress() {
  const follow = () => {
    const { choices, faults } = readAddress(location.hash.slice(1));
    lastGesture = null;
    apply(choices, faults);
  };
  addEventListener("popstate", follow);
  follow();
}

export function addHidden(term) {
  const others = state.hide.filter(({ kind, value }) => kind !== term.kind || value !== term.value);
  update({ hide: [...others, term] });
}

/** Shows a span, an instant or a wait, in a measure that has some of it. */
export function showEvent(event) {
  const { type, table, focus } = state;
  const { threads, range } = filtersOfEvent(event);
  if (event.kind === "Wait") {
    update({
      threads,
      range,
      type: type.hasWaits ? type : (wallType ?? waitType),
      focus: table.places[event.stack] === NONE ? [] : focus,
      zoom: [],
      picked: event.caller,
    });
    return;
  }
  const hasWeight = (other) => other && analyse(other, table, threads?.members, range).whole > 0;
  update({ threads, range, type: [type, wallType].find(hasWeight) ?? type });
}

/** Whether the calls were counted over the threads and the time that the view shows. */
export function callsFitView() {
  return (
    (!state.threads || Boolean(state.threads.isProcess)) &&
    !(state.range && state.type.samples.time)
  );
}

/** Whether the function made the gate fail, in the measure that is shown. */
export function isOverLimit(fn) {
  return state.type === profile.types[profile.firstType] && Boolean(comparison?.over.includes(fn));
}

/** Whether frames or whole stacks were taken away, so that weights no longer go with calls. */
export function hasCutStacks() {
  return profile.hasCutStacks || state.mine || state.focus.length + state.hide.length > 0;
}

/** The functions of the table: those with weight or with calls, that the search matches. */
export function listedFunctions() {
  const { view, matches } = state;
  const isCalled = (fn) => callsFitView() && view.calls.received[fn] > 0;
  return [...profile.functions.name.keys()].filter(
    (fn) => (view.total[fn] > 0 || isCalled(fn)) && (matches?.[fn] ?? true),
  );
}

// What the reader has chosen. Views change it with update(), and redraw from watch().

import { analyse } from "./analysis.js";
import { NONE, ORIGINS, profile } from "./profile.js";

export const state = {
  type: profile.types[profile.firstType],
  /** Null, or { title, members: a set of threads, isProcess }. */
  threads: null,
  /** Null, or [from, to] in nanoseconds. */
  range: null,
  /** Null, or for each function whether the search matches it. */
  matches: null,
  /** The function whose callers, callees and source are shown. */
  chosen: NONE,
  /** Follows from the type, the threads and the range. */
  view: null,
};

const watchers = [];

export function watch(keys, redraw) {
  watchers.push({ keys, redraw });
}

function heaviest(view, isWanted) {
  let best = NONE;
  view.self.forEach((weight, fn) => {
    if (weight > (view.self[best] ?? 0) && isWanted(fn)) best = fn;
  });
  return best;
}

/** The program's own code is what its author can change. */
function firstChoice(view) {
  const own = heaviest(view, (fn) => profile.functions.origin[fn] === ORIGINS.program);
  return own === NONE ? heaviest(view, () => true) : own;
}

export function update(changes) {
  Object.assign(state, changes);
  const changed = new Set(Object.keys(changes));
  if (["type", "threads", "range"].some((key) => changed.has(key))) {
    state.view = analyse(state.type, state.threads?.members, state.range);
    if (!state.view.total[state.chosen]) state.chosen = firstChoice(state.view);
    changed.add("view").add("chosen");
  }
  for (const { keys, redraw } of watchers) {
    if (keys.some((key) => changed.has(key))) redraw();
  }
}

/** Whether the calls were counted over just what the view shows, so that one may divide by them. */
export function callsFitView() {
  return (state.threads?.isProcess ?? true) && !(state.range && state.type.samples.time);
}

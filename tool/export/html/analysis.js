// Sums over the samples that the filters let through.
// A sample counts once for a function, a caller or a line, however often recursion repeats it.

import {
  NONE,
  addTo,
  callsType,
  functionCount,
  hasWaits,
  processOf,
  profile,
  stackFunction,
} from "./profile.js";

/** Calls are counted for a process, so a thread's filter passes those of its whole process. */
function callsPass(threads) {
  if (!threads) return () => true;
  const processes = new Set([...threads].map(processOf));
  return (thread) => processes.has(processOf(thread));
}

/** A wait may be long, so only the part of it that lies in the range counts. */
function weightWithin([from, to], type, time, weight) {
  if (time === null) return 0;
  if (hasWaits(type)) return Math.max(0, Math.min(time, to) - Math.max(time - weight, from));
  return time < from || time > to ? 0 : weight;
}

/** The weight of each stack. `threads` is a set and `range` is [from, to]; null passes all. */
function weighStacks(type, threads, range) {
  const weights = new Float64Array(stackFunction.length);
  const passes = type === callsType ? callsPass(threads) : (thread) => threads?.has(thread) ?? true;
  const { stack, thread, weight, time } = type.samples;
  for (let i = 0; i < stack.length; i++) {
    if (!passes(thread[i])) continue;
    weights[stack[i]] += range && time ? weightWithin(range, type, time[i], weight[i]) : weight[i];
  }
  return weights;
}

function countCalls(threads) {
  const received = new Float64Array(functionCount);
  const arcs = [];
  if (!callsType) return { received, arcs };
  const passes = callsPass(threads);
  const { stack, thread, weight } = callsType.samples;
  for (let i = 0; i < stack.length; i++) {
    if (!passes(thread[i])) continue;
    const callee = stackFunction[stack[i]];
    const outer = profile.stacks.parent[stack[i]];
    received[callee] += weight[i];
    if (outer !== NONE) arcs.push({ caller: stackFunction[outer], callee, count: weight[i] });
  }
  return { received, arcs };
}

/** What the views show: weights by stack, self and total by function, and the calls. */
export function analyse(type, threads, range) {
  const { parent } = profile.stacks;
  const weights = weighStacks(type, threads, range);
  const self = new Float64Array(functionCount);
  const total = new Float64Array(functionCount);
  const countedFor = new Int32Array(functionCount).fill(NONE);
  const stacks = [];
  let whole = 0;
  for (let stack = 0; stack < weights.length; stack++) {
    const weight = weights[stack];
    if (weight <= 0) continue;
    stacks.push(stack);
    whole += weight;
    self[stackFunction[stack]] += weight;
    for (let at = stack; at !== NONE; at = parent[at]) {
      const fn = stackFunction[at];
      if (countedFor[fn] !== stack) total[fn] += weight;
      countedFor[fn] = stack;
    }
  }
  return { type, stacks, weights, self, total, whole, calls: countCalls(threads) };
}

/** Maps from each caller, each callee and each frame of `fn` to the weight that goes through it. */
export function analyseFunction(view, fn) {
  const { parent, frame } = profile.stacks;
  const tallies = { callers: new Map(), callees: new Map(), frames: new Map() };
  const countedFor = { callers: new Map(), callees: new Map(), frames: new Map() };
  const count = (kind, key, stack) => {
    if (countedFor[kind].get(key) !== stack) addTo(tallies[kind], key, view.weights[stack]);
    countedFor[kind].set(key, stack);
  };
  for (const stack of view.stacks) {
    for (let at = stack, inner = NONE; at !== NONE; inner = at, at = parent[at]) {
      if (stackFunction[at] !== fn) continue;
      count("frames", frame[at], stack);
      if (inner !== NONE) count("callees", stackFunction[inner], stack);
      if (parent[at] !== NONE) count("callers", stackFunction[parent[at]], stack);
    }
  }
  return tallies;
}

/** A map from each innermost frame to its weight. */
export function selfByFrame(view) {
  const frames = new Map();
  for (const stack of view.stacks) addTo(frames, profile.stacks.frame[stack], view.weights[stack]);
  return frames;
}

/** The weight of the stacks that hold a function for which `marks` is set. */
export function weightUnder(view, marks) {
  const { parent } = profile.stacks;
  const marked = new Uint8Array(parent.length);
  let weight = 0;
  for (let stack = 0; stack < parent.length; stack++) {
    marked[stack] =
      marks[stackFunction[stack]] || (parent[stack] !== NONE && marked[parent[stack]]);
    if (marked[stack]) weight += view.weights[stack];
  }
  return weight;
}

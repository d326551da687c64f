// Sums over the samples that the filters let through.
// A sample counts once for a function, a caller or a line, however often recursion repeats it.

import { NONE, ORIGINS, addTo, callsType, functionCount, processOf, profile } from "./profile.js";
import { weightsWithin } from "./range.js";

/** Calls are counted for a process, so a thread's filter passes those of its whole process. */
function callsPass(threads) {
  if (!threads) return () => true;
  const processes = new Set([...threads].map(processOf));
  return (thread) => processes.has(processOf(thread));
}

/** The weight that passes of each sample, and its sum for each stack of the table. */
function weigh(type, table, threads, range) {
  const weights = new Float64Array(table.count);
  const passes = type === callsType ? callsPass(threads) : (thread) => threads?.has(thread) ?? true;
  const places = type === callsType ? table.arcs : table.places;
  const { stack, thread } = type.samples;
  const passed = weightsWithin(range, type).map((weight, i) => {
    if (places[stack[i]] === NONE || !passes(thread[i])) return 0;
    weights[places[stack[i]]] += weight;
    return weight;
  });
  return { passed, weights };
}

/** The calls that pass, each with its whole stack, which has the caller's inlined frames too. */
export function callSites({ table, threads }) {
  const { stack = [], thread, weight, isTailCall } = callsType?.samples ?? {};
  const passes = callsPass(threads);
  return stack.flatMap((own, i) =>
    table.arcs[own] === NONE || !passes(thread[i])
      ? []
      : [[table.places[own], weight[i], isTailCall?.[i]]],
  );
}

/** The calls that each function received and made, and the arcs whose caller is known. */
function countCalls(table, threads) {
  const received = new Float64Array(functionCount);
  const made = new Float64Array(functionCount);
  const arcs = [];
  const counts = callsType ? weigh(callsType, table, threads, null).weights : [];
  counts.forEach((count, stack) => {
    if (count === 0) return;
    const callee = table.fn[stack];
    received[callee] += count;
    if (table.parent[stack] === NONE) return;
    const caller = table.fn[table.parent[stack]];
    made[caller] += count;
    arcs.push({ caller, callee, count });
  });
  return { received, made, arcs };
}

function sumByFunction(type, table, weights, calls) {
  const { parent, fn: functionOf } = table;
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
    self[functionOf[stack]] += weight;
    for (let at = stack; at !== NONE; at = parent[at]) {
      const fn = functionOf[at];
      if (countedFor[fn] !== stack) total[fn] += weight;
      countedFor[fn] = stack;
    }
  }
  return { type, table, stacks, weights, self, total, whole, calls };
}

/**
 * A view: `passed` by sample, weights by stack of `table`, self and total by function, and the calls.
 * `threads` is a set and `range` is [from, to]; null passes all.
 */
export function analyse(type, table, threads, range) {
  const { passed, weights } = weigh(type, table, threads, range);
  return { ...sumByFunction(type, table, weights, countCalls(table, threads)), threads, passed };
}

/**
 * A view with a view of each profile as its `sides`. Its own weight for a stack is the larger of the
 * two, so that what has gone takes room just as what is new does.
 */
export function compare(type, table) {
  const sides = [0, 1].map((side) => analyse(type, table, new Set([side]), null));
  const weights = sides[0].weights.map((old, stack) => Math.max(old, sides[1].weights[stack]));
  return { ...sumByFunction(type, table, weights, countCalls(table, null)), sides };
}

export function hasPart({ total, calls }, fn) {
  return total[fn] > 0 || calls.received[fn] > 0 || calls.made[fn] > 0;
}

function heaviest(weights, isWanted) {
  let best = NONE;
  weights.forEach((weight, fn) => {
    if (weight > (weights[best] ?? 0) && isWanted(fn)) best = fn;
  });
  return best;
}

/**
 * The function to show until the reader picks one: the heaviest, or the one that changed the most.
 * The program's own code is what its author can change, so that wins if it comes close.
 */
export function firstChoice({ self, sides, calls }) {
  const differences = sides?.[0].self.map((old, fn) => Math.abs(sides[1].self[fn] - old));
  if (differences?.some(Boolean)) return heaviest(differences, () => true);
  const weights = self.some(Boolean) ? self : calls.received;
  const top = heaviest(weights, () => true);
  const isOwn = (fn) => [ORIGINS.program, ORIGINS.label].includes(profile.functions.origin[fn]);
  const own = heaviest(weights, isOwn);
  return weights[own] >= weights[top] / 2 ? own : top;
}

/** Maps from each caller and each callee of `fn` to the weight that goes through it. */
export function analyseFunction(view, fn) {
  const { parent, fn: functionOf } = view.table;
  const tallies = { callers: new Map(), callees: new Map() };
  const countedFor = { callers: new Map(), callees: new Map() };
  const count = (kind, key, stack) => {
    if (countedFor[kind].get(key) !== stack) addTo(tallies[kind], key, view.weights[stack]);
    countedFor[kind].set(key, stack);
  };
  for (const stack of view.stacks) {
    for (let at = stack, inner = NONE; at !== NONE; inner = at, at = parent[at]) {
      if (functionOf[at] !== fn) continue;
      if (inner !== NONE) count("callees", functionOf[inner], stack);
      if (parent[at] !== NONE) count("callers", functionOf[parent[at]], stack);
    }
  }
  return tallies;
}

/** A map from each caller of `fn` to the self weight under it. Direct recursion is passed over. */
export function selfByCaller({ table: { parent, fn: functionOf }, stacks, weights }, fn) {
  const callers = new Map();
  for (const stack of stacks.filter((own) => functionOf[own] === fn)) {
    let at = stack;
    while (at !== NONE && functionOf[at] === fn) at = parent[at];
    if (at !== NONE) addTo(callers, functionOf[at], weights[stack]);
  }
  return callers;
}

/** A map from each innermost frame to its weight. */
export function selfByFrame(view) {
  const frames = new Map();
  for (const stack of view.stacks) addTo(frames, view.table.frame[stack], view.weights[stack]);
  return frames;
}

/** The weight of the stacks that hold a function for which `marks` is set. */
export function weightUnder(view, marks) {
  const { parent, fn, count } = view.table;
  const marked = new Uint8Array(count);
  let weight = 0;
  for (let stack = 0; stack < count; stack++) {
    marked[stack] = marks[fn[stack]] || (parent[stack] !== NONE && marked[parent[stack]]);
    if (marked[stack]) weight += view.weights[stack];
  }
  return weight;
}

// The stacks that focus, hide and mine leave, as tool/model/narrow.c makes them for the command.

import { compilePattern } from "./patterns.js";
import {
  HIDDEN_FRAME,
  NONE,
  callsType,
  comparison,
  functionCount,
  moduleName,
  plainName,
  profile,
} from "./profile.js";

const { frames, functions, files } = profile;
const FOLDED = " = "; // between the names of functions that were folded into one

/**
 * For each function and each frame, whether one of the terms matches it. A term is { kind, value }:
 * a "function", a "module" by its name, or a "pattern" for names, files and modules. With
 * `orSystem`, each function that the command found to be the system's matches too.
 */
function match(terms, orSystem = false) {
  const given = (wanted) => terms.filter(({ kind }) => kind === wanted).map(({ value }) => value);
  const [named, modules] = [given("function"), given("module")];
  const tests = given("pattern").map(compilePattern);
  const matches = (text) => tests.some((test) => test(text));
  const inFile = files.map(({ path }) => matches(path));
  const byFunction = functions.file.map(
    (file, fn) =>
      (orSystem && !functions.mine[fn]) ||
      named.includes(fn) ||
      modules.includes(moduleName(fn)) ||
      inFile[file] ||
      matches(plainName(fn)) ||
      (plainName(fn).includes(FOLDED) && plainName(fn).split(FOLDED).some(matches)) ||
      matches(moduleName(fn)),
  );
  const byFrame = frames.function.map((fn, frame) => byFunction[fn] || inFile[frames.file[frame]]);
  return { byFunction, byFrame };
}

export function matchesAnything(term) {
  return match([term]).byFrame.some(Boolean);
}

/** Stacks as columns: the parent, which comes earlier, and the innermost frame, its function and whether it is inlined. */
class StackTable {
  count = 0;
  /** In a comparison, equal paths of functions share a stack, which then has both weights. */
  #known = comparison ? new Map() : null;

  constructor(capacity) {
    this.parent = new Int32Array(capacity);
    this.frame = new Int32Array(capacity);
    this.fn = new Int32Array(capacity);
    this.isInlined = new Uint8Array(capacity);
  }

  add(parent, frame, isInlined = false) {
    const fn = frames.function[frame];
    const key = parent * functionCount + fn;
    if (this.#known?.has(key)) return this.#known.get(key);
    this.#known?.set(key, this.count);
    this.parent[this.count] = parent;
    this.frame[this.count] = frame;
    this.fn[this.count] = fn;
    this.isInlined[this.count] = isInlined;
    return this.count++;
  }

  /** Keeps only the two innermost frames. A third, from inlining, would look like another call. */
  addArc(stack) {
    const outer = this.parent[stack];
    if (outer === NONE || this.parent[outer] === NONE) return stack;
    return this.add(this.add(NONE, this.frame[outer]), this.frame[stack]);
  }
}

/**
 * A StackTable with three more members. `places` has the new number of each of the profile's stacks,
 * or NONE. `arcs` has the same for calls, which go with a hidden callee. `isHidden` is by function.
 */
export function narrowStacks(focus, hide, mine) {
  const { parent, frame } = profile.stacks;
  const callStacks = callsType?.samples.stack ?? [];
  const wanted = match(focus).byFrame;
  const hidden = match(hide, mine);
  const table = new StackTable(parent.length + 1 + 2 * callStacks.length);
  const visible = new Int32Array(parent.length);
  const hasLostHost = new Uint8Array(parent.length);
  const isKept = new Uint8Array(parent.length);
  for (let stack = 0; stack < parent.length; stack++) {
    const outer = parent[stack] === NONE ? NONE : visible[parent[stack]];
    // What was inlined into a hidden function takes its place.
    const isInlined = frames.inlined[frame[stack]] && !hasLostHost[parent[stack]];
    const isHidden = hidden.byFrame[frame[stack]];
    hasLostHost[stack] = isHidden && !isInlined;
    visible[stack] = isHidden ? outer : table.add(outer, frame[stack], isInlined);
    isKept[stack] = focus.length === 0 || wanted[frame[stack]] || isKept[parent[stack]] === 1;
  }
  const allHidden = table.add(NONE, HIDDEN_FRAME);
  const places = visible.map((place, stack) => {
    if (!isKept[stack]) return NONE;
    return place === NONE ? allHidden : place;
  });
  const arcs = [];
  for (const stack of callStacks) {
    const isGone = !isKept[stack] || hidden.byFrame[frame[stack]];
    arcs[stack] ??= isGone ? NONE : table.addArc(places[stack]);
  }
  return Object.assign(table, { places, arcs, isHidden: hidden.byFunction });
}

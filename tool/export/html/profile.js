// The profile that the page carries. html.h describes its layout.

import { byId } from "./dom.js";

export const NONE = -1;
export const ORIGINS = { other: 0, program: 1, library: 2, label: 3 };
export const profile = JSON.parse(byId("profile").textContent);
/** Undefined, unless the page is that of `mcount diff`. */
export const comparison = profile.comparison;
export const callsType = profile.types.find((type) => type.isArcs);
export const hasCalls = callsType?.samples.weight.length > 0;
export const idleThreads = new Set(profile.idle);

/** Longer names are shortened in tables. */
const READABLE_LETTERS = 100;

/** Numbers the second and later uses of a text. */
export function madeUnique(texts) {
  const uses = new Map();
  return texts.map((text) => {
    let unique = text;
    while (uses.has(unique)) {
      addTo(uses, text, 1);
      unique = `${text} #${uses.get(text)}`;
    }
    uses.set(unique, 1);
    return unique;
  });
}

function addRow(table, row) {
  for (const [column, value] of Object.entries(row)) table[column].push(value);
  return table.length++;
}

/** The frame that takes the weight of a stack which is hidden whole. */
function addHiddenFrame() {
  const name = "[hidden]";
  const known = profile.functions.name.indexOf(name);
  const row = { name, plain: null, module: 0, file: NONE, origin: 0, inlined: false, short: [] };
  const fn = known === NONE ? addRow(profile.functions, { ...row, mine: true }) : known;
  return addRow(profile.frames, { function: fn, file: NONE, line: 0, inlined: false });
}

export const HIDDEN_FRAME = addHiddenFrame();
export const functionCount = profile.functions.length;

/** Two builds of one program have functions that nothing else tells apart. */
const names = madeUnique(profile.functions.name);
const processes = profile.threads.map(({ rank, pid }) => `${rank} ${pid}`);

/** A name that is unique among the functions. */
export function functionName(fn) {
  return names[fn];
}

/** The name without the suffix that tells functions of one name apart. */
export function plainName(fn) {
  return profile.functions.plain[fn] ?? profile.functions.name[fn];
}

/** Undefined if there is none. A plain name stands for the first function that has it. */
export function findFunction(name) {
  const fn = names.includes(name) ? names.indexOf(name) : profile.functions.plain.indexOf(name);
  return fn === NONE ? undefined : fn;
}

/** The longest form of the name that has at most so many letters, or else the shortest. */
export function fittingName(fn, letters) {
  const forms = [functionName(fn), ...profile.functions.short[fn]];
  return forms.find((form) => form.length <= letters) ?? forms.at(-1);
}

export function readableName(fn) {
  return fittingName(fn, READABLE_LETTERS);
}

export function moduleName(fn) {
  return profile.modules[profile.functions.module[fn]].name;
}

/** A key for the thread's process. It has the rank, since ranks on two hosts may share a pid. */
export function processOf(thread) {
  return processes[thread];
}

export function threadName(index) {
  const { name, tid } = profile.threads[index];
  if (name) return name;
  return tid ? `Thread ${tid}` : "No thread";
}

/** The functions of a stack, innermost first. */
export function functionsOf(stack) {
  const functions = [];
  for (let at = stack; at !== NONE; at = profile.stacks.parent[at])
    functions.push(profile.frames.function[profile.stacks.frame[at]]);
  return functions;
}

export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

export function addTo(map, key, amount) {
  map.set(key, (map.get(key) ?? 0) + amount);
}

// The profile that the page carries. html.h describes its layout.

import { byId } from "./dom.js";
import { baseName } from "./format.js";

export const NONE = -1;
export const ORIGINS = { other: 0, program: 1, library: 2, label: 3 };
export const profile = JSON.parse(byId("profile").textContent);
/** Undefined, unless the page is that of `mcount diff`. */
export const comparison = profile.comparison;
export const callsType = profile.types.find((type) => type.isArcs);
export const cpuType = findType("cpu");
export const waitType = findType("wait");
export const wallType = findType("wall");
export const blockingType = findType("blocking");
export const hasCalls = callsType?.samples.weight.length > 0;
export const idleThreads = new Set(profile.idle);

/** Longer names are shortened in tables. */
const READABLE_LETTERS = 100;
const TELLING_LETTERS = 16;

/** Undefined if there is none. */
export function findType(name) {
  return profile.types.find((type) => type.name === name);
}

/** The lists of items that have the same key. */
export function groups(items, keyOf) {
  const found = new Map();
  for (const item of items) {
    if (!found.has(keyOf(item))) found.set(keyOf(item), []);
    found.get(keyOf(item)).push(item);
  }
  return [...found.values()];
}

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

/** The words around the place where some names begin to differ. */
function tellingPart(name, others) {
  let at = 0;
  while (at < name.length && others.every((other) => other[at] === name[at])) at++;
  const word = /\w*$/.exec(name.slice(Math.max(0, at - TELLING_LETTERS), at))[0];
  return word + name.slice(at, at + TELLING_LETTERS);
}

/** Shortened names that are alike get what tells them apart, until none are. */
function shortenNames() {
  const forms = names.map((_, fn) => fittingName(fn, READABLE_LETTERS));
  const tellApart = (functions) => {
    for (const alike of groups(functions, (fn) => forms[fn]).filter(({ length }) => length > 1)) {
      const whole = alike.map(functionName).sort();
      for (const fn of alike.filter((other) => forms[other] !== names[other]))
        forms[fn] += ` (…${tellingPart(names[fn], [whole[0], whole.at(-1)])}…)`;
      tellApart(alike);
    }
  };
  tellApart(forms.keys());
  return forms;
}

const readableNames = shortenNames();

/** A name that is not too long for a table, and is unique too. */
export function readableName(fn) {
  return readableNames[fn];
}

/** Such as "parse.c:12". */
export function lineName(file, line) {
  return `${baseName(file.path)}:${line}`;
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

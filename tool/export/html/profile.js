// The profile that the page carries. html_data.h describes its layout.

import { byId } from "./dom.js";

export const NONE = -1;
export const ORIGINS = { other: 0, program: 1, library: 2, label: 3 };
export const profile = JSON.parse(byId("profile").textContent);
export const functionCount = profile.functions.name.length;
export const callsType = profile.types.find((type) => type.name === "calls");
export const idleThreads = new Set(profile.idle);

/** The innermost function of each stack. */
export const stackFunction = Int32Array.from(profile.stacks.frame).map(
  (frame) => profile.frames.function[frame],
);

const processes = profile.threads.map(({ rank, pid }) => `${rank} ${pid}`);

/** Whether the type has time off the CPU in it. */
export function hasWaits(type) {
  return type.name === "wait" || type.name === "wall";
}

export function functionName(fn) {
  return profile.functions.name[fn];
}

/** The longest form of the name that has at most so many letters, or else the shortest. */
export function fittingName(fn, letters) {
  const forms = [functionName(fn), ...profile.functions.short[fn]];
  return forms.find((form) => form.length <= letters) ?? forms.at(-1);
}

export function moduleName(fn) {
  return profile.modules[profile.functions.module[fn]] ?? "";
}

/** The same for all threads of a process. Ranks on different hosts may share a pid. */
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
    functions.push(stackFunction[at]);
  return functions;
}

export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

export function addTo(map, key, amount) {
  map.set(key, (map.get(key) ?? 0) + amount);
}

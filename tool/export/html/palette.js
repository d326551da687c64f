// A colour says where code is from: warm for the program, cool for its libraries, violet for its
// labels, and grey for the bracketed rows.

import { element, styled } from "./dom.js";
import { NONE, ORIGINS, moduleName, plainName, profile } from "./profile.js";

export const labelOrigin = { title: "Labels", hue: 272, vivid: 0.8 };
const otherOrigin = { title: "Other", hue: 220, vivid: 0.12 };
const profilerOrigin = { title: "[profiler]", hue: 40, vivid: 0.12 };

/** Modules of one kind take its hues in turn. */
const KINDS = {
  [ORIGINS.other]: { shared: otherOrigin },
  [ORIGINS.program]: { hues: [27, 46, 8], vivid: 1.1, taken: 0 },
  [ORIGINS.library]: { hues: [205, 160, 335, 232, 105, 184], vivid: 0.7, taken: 0 },
  [ORIGINS.label]: { shared: labelOrigin },
};

const moduleOrigins = [];
const origins = profile.functions.module.map((module, fn) => {
  const kind = KINDS[profile.functions.origin[fn]];
  if (plainName(fn) === profilerOrigin.title)
    return { ...profilerOrigin, term: { kind: "function", value: fn } };
  if (kind.shared) return kind.shared;
  const { hues, vivid } = kind;
  moduleOrigins[module] ??= {
    title: moduleName(fn),
    hue: hues[kind.taken++ % hues.length],
    vivid,
    term: { kind: "module", value: moduleName(fn) },
  };
  return moduleOrigins[module];
});

/** { title, hue, vivid }, and perhaps the term that hides it: the same object for all functions of one origin. */
export function originOf(fn) {
  return fn === NONE ? otherOrigin : origins[fn];
}

const waitOrigins = new Map();

/** The same for a wait: pale, with a hue for each system call. */
export function originOfWait(cause) {
  if (cause.startsWith("[")) return otherOrigin;
  if (!waitOrigins.has(cause))
    waitOrigins.set(cause, { title: cause, hue: (190 + 137 * waitOrigins.size) % 360, vivid: 0.4 });
  return waitOrigins.get(cause);
}

/** `variant` is any integer; different ones get slightly different colours. */
export function paint(target, origin, variant = 0) {
  const spread = (factor) => ((variant * factor + 0.5) % 1) - 0.5;
  target.classList.add("painted");
  return styled(target, {
    "--hue": Math.round(origin.hue + 18 * spread(0.618)),
    "--vivid": origin.vivid,
    "--shade": `${Math.round(6 * spread(0.414))}%`,
  });
}

export function swatch(origin) {
  return paint(element("span", { class: "swatch" }), origin);
}

/** The colours of the present theme, for a canvas. */
export function canvasColours() {
  const theme = getComputedStyle(document.documentElement);
  const read = (name) => theme.getPropertyValue(name);
  const saturation = parseFloat(read("--box-saturation"));
  const lightness = read("--box-lightness");
  return {
    ink: read("--box-ink"),
    accent: read("--accent"),
    font: read("--sans"),
    of: ({ hue, vivid }) => `hsl(${hue} ${saturation * vivid}% ${lightness})`,
  };
}

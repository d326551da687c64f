// The reader's choices as a query after "#", which docs/exports.md describes. Whatever the address
// says, the result is a whole set of choices: a part that does not fit is left out and reported.

import { hasTimeline, runEnd } from "./events.js";
import { clipped } from "./format.js";
import { compilePattern } from "./patterns.js";
import { NONE, findFunction, findType, functionName, lineName, profile } from "./profile.js";
import { findThreadChoice } from "./threads.js";

const firstType = profile.types[profile.firstType];

export const USUAL_CHOICES = {
  type: firstType,
  /** Null, or one of `threadChoices`. */
  threads: null,
  /** Null, or [from, to] in whole nanoseconds. */
  range: null,
  /** Terms, as narrow.js describes them. */
  focus: [],
  hide: [],
  /** Whether the system's functions are hidden. */
  mine: false,
  inverted: false,
  /** The functions from the flame graph's root to the box that fills it. */
  zoom: [],
  search: "",
  /** The function that the reader chose. */
  picked: NONE,
  /** Null, or the line of that function that the reader chose, such as "parse.c:12". */
  line: null,
  /** Whether that function's instructions are shown in place of its lines. */
  instructions: false,
  /** { table, column, rising } for each table that the reader sorted. */
  sorts: [],
  markerSearch: "",
};

function seconds(nanoseconds) {
  return (nanoseconds / 1e9).toFixed(9).replace(/\.?0+$/, "");
}

function readRange(text) {
  const ends = /^(\d*\.?\d+)-(\d*\.?\d+)$/.exec(text)?.slice(1) ?? [];
  const [from, to] = ends.map((end) => Math.min(Math.round(end * 1e9), runEnd));
  return hasTimeline && from < to ? [from, to] : undefined;
}

const TABLES = ["Functions", "Callers", "Callees", "Hot lines", "Markers"];

function readSort(text) {
  const [, table, column, order] = /^([^:]+):(.+):(up|down)$/s.exec(text) ?? [];
  return TABLES.includes(table) ? { table, column, rising: order === "up" } : undefined;
}

function threadsField(kind) {
  return {
    choice: "threads",
    read: (key) => findThreadChoice(kind, key),
    spell: (threads) => (threads.kind === kind ? threads.key : null),
    fault: `this report has no such ${kind}`,
  };
}

function switchField(choice, off, on) {
  return {
    choice,
    read: (text) => ([off, on].includes(text) ? text === on : undefined),
    spell: () => on,
    fault: `it is neither ${off} nor ${on}`,
  };
}

const TEXT = { read: (text) => text, spell: (text) => text };
const FUNCTION = {
  read: findFunction,
  spell: functionName,
  fault: "this report has no such function",
};
const PATTERN = checkedText(compilePattern, "it is not a regular expression");
const MODULE = checkedText(
  (text) => text && profile.modules.some(({ name }) => name === text),
  "this report has no such module",
);

function checkedText(isValid, fault) {
  return { ...TEXT, read: (text) => (isValid(text) ? text : undefined), fault };
}

function termField(choice, kind, { read, spell, fault }) {
  return {
    choice,
    read(text) {
      const value = read(text);
      return value === undefined ? undefined : { kind, value };
    },
    spell: (term) => (term.kind === kind ? spell(term.value) : null),
    fault,
  };
}

function hasLine(text) {
  const { file, line } = profile.frames;
  return line.some((number, i) => number > 0 && lineName(profile.files[file[i]], number) === text);
}

/**
 * `read` gives undefined for a value that has the `fault`. `spell` gives null for a value that
 * another key holds. A list repeats its key.
 */
const FIELDS = new Map(
  Object.entries({
    sample: {
      choice: "type",
      read: findType,
      spell: ({ name }) => name,
      fault: `this report has only ${profile.types.map(({ name }) => name).join(", ")}`,
    },
    process: threadsField("process"),
    thread: threadsField("thread"),
    range: {
      choice: "range",
      read: readRange,
      spell: (range) => range.map(seconds).join("-"),
      fault: hasTimeline
        ? `it is not FROM-TO in seconds, within 0-${seconds(runEnd)}`
        : "this report has no timeline",
    },
    focus: termField("focus", "pattern", PATTERN),
    "focus-function": termField("focus", "function", FUNCTION),
    hide: termField("hide", "pattern", PATTERN),
    "hide-function": termField("hide", "function", FUNCTION),
    "hide-module": termField("hide", "module", MODULE),
    code: switchField("mine", "all", "mine"),
    direction: switchField("inverted", "top-down", "bottom-up"),
    zoom: { choice: "zoom", ...FUNCTION },
    search: { choice: "search", ...TEXT },
    function: { choice: "picked", ...FUNCTION },
    line: { choice: "line", ...checkedText(hasLine, "this report has no such FILE:LINE") },
    source: switchField("instructions", "lines", "instructions"),
    sort: {
      choice: "sorts",
      read: readSort,
      spell: ({ table, column, rising }) => `${table}:${column}:${rising ? "up" : "down"}`,
      fault: `it is not TABLE:COLUMN:up or TABLE:COLUMN:down, with one of ${TABLES.join(", ")}`,
    },
    markers: { choice: "markerSearch", ...TEXT },
  }),
);

function isList(choice) {
  return Array.isArray(USUAL_CHOICES[choice]);
}

/** Returns { choices, faults: [text] }. */
export function readAddress(query) {
  const choices = { ...USUAL_CHOICES };
  const faults = [];
  for (const [key, text] of new URLSearchParams(query)) {
    const field = FIELDS.get(key);
    const value = field?.read(text);
    if (value === undefined)
      faults.push(`${clipped(`${key}=${text}`, 100)}: ${field?.fault ?? "there is no such key"}.`);
    else choices[field.choice] = isList(field.choice) ? [...choices[field.choice], value] : value;
  }
  return { choices, faults };
}

/** The query for those of the choices that `names` lists. Usual ones are left out. */
export function writeAddress(choices, names = Object.keys(USUAL_CHOICES)) {
  const query = new URLSearchParams();
  for (const name of names.filter((other) => choices[other] !== USUAL_CHOICES[other])) {
    for (const value of isList(name) ? choices[name] : [choices[name]]) {
      for (const [key, { choice, spell }] of FIELDS)
        if (choice === name && spell(value) !== null) query.append(key, spell(value));
    }
  }
  return query.toString();
}

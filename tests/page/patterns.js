// The page and the command refuse the same patterns, and find the others in the same names.

import assert from "node:assert/strict";
import { assertAgree, makeProfile, mcount, openPage, optionsOf, spelledOut } from "./both.js";
import { below, oneIn, pick, several } from "./random.js";

const PATTERNS = 1000;

/** Few letters, so that patterns often match. In UTF-8, "à" ends with Latin-1's no-break space. */
const LETTERS = [..."aaaabbbcgzAFZ019_ :,-=<>~/éà…😀\t\n\v"];
const SIGNS = [..."\\^$.*+?()[]{}|"];
const CLASSES = "alnum alpha blank cntrl digit graph lower print punct space upper xdigit";
const ANCHORS = ["^", "$", "\\b", "\\B", "\\<", "\\>", "\\`", "\\'"];
const REPEATS = ["*", "+", "?", "{0}", "{1}", "{2}", "{2,}", "{,2}", "{1,3}", "{,}", "{02}"];
const USUAL_NAMES = ["[profiler]", "[idle time]", "[abc]", "operator++", "operator[]", "f(int)"];

/** Most of these are mistakes, or mean something only in other kinds of expression. */
const ODDITIES = [
  ...SIGNS,
  ...String.raw`{} {a} {1 {2,1} {1,2,3} (?:a) (?=a) (?<a>b) \0 \9 \d \n \x61 \p{L}
    [] [^] [z-a] [a-c-e] [[:word:]] [[:alpha] [[:digit:]-z] [+-[:digit:]] [[.ab.]] [[=a] [:alpha:]
    [[.].]] [a-] [--/] []-a] [\]] [\w] (a\9) \9(a)`.split(/\s+/),
];

function character() {
  return pick(oneIn(6) ? SIGNS : LETTERS);
}

function member() {
  const single = () => (oneIn(6) ? pick(["[.x.]", "[=x=]"]).replace("x", character) : character());
  return pick([
    single,
    single,
    () => [single(), single()].sort().join("-"),
    () => `[:${pick(CLASSES.split(" "))}:]`,
  ])();
}

function atom(depth) {
  return pick([
    () => pick(LETTERS),
    () => pick(LETTERS),
    () => pick([".", "a", "b"]),
    () => `\\${pick([...SIGNS, ..."wWsSwWsSaé-/"])}`,
    () => `[${pick(["", "", "^"])}${several(1, 3, member).join("")}]`,
    () => (depth < 2 ? `(${choices(depth + 1)})` : "a"),
  ])();
}

function piece(depth) {
  if (oneIn(25)) return pick(ODDITIES);
  const repeats = () => several(1, 2, () => pick(REPEATS)).join("");
  if (oneIn(6)) return pick(ANCHORS) + (oneIn(10) ? repeats() : "");
  return atom(depth) + (oneIn(3) ? repeats() : "");
}

function choices(depth) {
  const sequence = () => several(oneIn(10) ? 0 : 1, 3, () => piece(depth)).join("");
  return several(1, oneIn(3) ? 2 : 1, sequence).join("|");
}

/** Its groups are neither repeated nor optional: docs/exports.md says how the two differ there. */
function withReference() {
  const group = () => `(${pick([".", "..", "\\w+", "a*", "a|b", "[^a]?"])})`;
  const reference = () => `\\${1 + below(2)}${pick(["", "", "0", pick(REPEATS)])}`;
  const first = oneIn(10) ? pick(["\\1(a)", "(a\\1)", "((a)\\2)", "((a)\\1)"]) : group();
  return [pick(["", "^"]), first, pick(["", ".*", group()]), reference(), pick(["", "$"])].join("");
}

function pattern(page, names) {
  if (oneIn(20)) return pick(oneIn(3) ? USUAL_NAMES : names);
  if (oneIn(20)) return `^${pick(names).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
  if (oneIn(10)) return withReference();
  if (oneIn(50)) return several(0, 2, () => pick([..." \t\r\n\v\u00a0"])).join("");
  return oneIn(3) ? `^(${choices(1)})$` : choices(0);
}

function fromCommand(filters) {
  const { status, stdout, stderr } = mcount("report", "--format=json", ...filters, "names.pprof");
  if (/not a regular expression|the pattern is empty/.test(stderr)) return "refused";
  if (/no function, file or module matches/.test(stderr)) return [];
  assert.equal(status, 0, `${filters}: ${stderr}`);
  return JSON.parse(stdout)
    .functions.map(({ name }) => name)
    .sort();
}

function fromPage(page, filters) {
  if (page.show(filters).faults.length > 0) return "refused";
  return page.listedFunctions().map(page.plainName).sort();
}

const randomNames = several(150, 150, () => several(1, 5, character).join(""));
const names = [...new Set([...USUAL_NAMES, ...LETTERS, ...SIGNS, ...randomNames])];
makeProfile("names.pprof", ["type events count", ...names.map((name) => `${spelledOut(name)}@|1`)]);
const page = openPage("export", "--format=html", "-o", "-", "names.pprof");

for (const text of [...ODDITIES, ...several(PATTERNS, PATTERNS, () => pattern(page, names))]) {
  const filters = [["focus", text]];
  assertAgree(fromPage(page, filters), fromCommand(optionsOf(filters)), text);
}

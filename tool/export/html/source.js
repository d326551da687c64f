// The chosen function's lines or instructions, with the weight and the calls of each.

import { annotate } from "./annotation.js";
import { callsNote, shareBar } from "./columns.js";
import { bindSwitch } from "./controls.js";
import { byId, element, styled } from "./dom.js";
import { baseName, formatCount, formatWeight } from "./format.js";
import {
  NONE,
  ORIGINS,
  fittingName,
  hasCalls,
  lineName,
  profile,
  readableName,
} from "./profile.js";
import { state, subscribe } from "./state.js";

/** Lines on each side of one that has weight. */
const CONTEXT = 3;
const NAME_LETTERS = 40;

const host = byId("source");

/** "" unless the advice would help: the function is the program's, and that has no debug data. */
export function adviceOnLines(fn) {
  const module = profile.modules[profile.functions.module[fn]];
  if (profile.functions.origin[fn] !== ORIGINS.program || !module.lacksDebugData) return "";
  return `Compile with -g, do not strip ${module.name}, and run it again to get its lines.`;
}

const showsCalls = hasCalls && profile.hasExactCalls;

/** Without stacks, a line's total would leave out what it calls. */
function weightTitles() {
  return state.type.hasStacks ? ["Self", "Total"] : ["Self"];
}

/** Its rows are added with `addRow`. A bar of `most` fills its cell. */
function listing(label, titles, name, most) {
  const body = element("tbody");
  const head = titles.map((title) => element("th", { scope: "col", class: "number" }, title));
  const table = element(
    "table",
    { "aria-label": label },
    element("thead", {}, element("tr", {}, ...head, name)),
    body,
  );
  const number = (content, kind = "") => element("td", { class: `number ${kind}` }, content);
  const bar = (weight) =>
    weight ? shareBar(weight, most, formatWeight(weight, state.type.unit)) : "";
  const addRow = (attributes, { self, total, calls }, place, text, depth = 0) => {
    const row = element(
      "tr",
      attributes,
      ...weightTitles().map((_, i) => number(bar([self, total][i]))),
      ...(showsCalls ? [number(calls ? formatCount(calls) : "")] : []),
      number(place, "quiet"),
      styled(element("td", { class: "code text" }, text), { "--depth": depth }),
    );
    body.append(row);
    return row;
  };
  return { table, addRow };
}

function inlinedText(name, path, line, text) {
  return `${name} (${line ? `${baseName(path)}:${line}` : "no line"})  ${text.trim()}`;
}

/** What a line calls and has inlined. One callee that the line itself names needs no row. */
function addBelow(addRow, { file, line, callees, tailCallees, inlined }, depth) {
  for (const [callee, calls] of [...callees].sort((a, b) => b[1] - a[1])) {
    if (callees.size > 1 || !file?.lines[line]?.includes(fittingName(callee, 0)))
      addRow({ class: "below" }, { calls }, "", `→ ${fittingName(callee, NAME_LETTERS)}`, depth);
  }
  for (const [callee, calls] of tailCallees) {
    const text = `→ ${fittingName(callee, NAME_LETTERS)}, by tail calls: ${formatCount(calls)}`;
    addRow({ class: "below" }, {}, "", text, depth);
  }
  for (const inner of [...inlined.values()].sort((a, b) => a.fn - b.fn || a.line - b.line)) {
    if (!inner.total && !inner.calls) continue;
    const text = inner.file?.lines[inner.line] ?? "";
    const name = fittingName(inner.fn, NAME_LETTERS);
    addRow(
      { class: "below" },
      inner,
      "",
      inlinedText(name, inner.file?.path, inner.line, text),
      depth,
    );
    addBelow(addRow, inner, depth + 1);
  }
}

/** `lines` maps line numbers to what `annotate` gives for them. */
function sourceTable(file, lines, most, current) {
  const numbers = new Set();
  for (const line of lines.keys()) {
    for (let near = line - CONTEXT; near <= line + CONTEXT; near++) {
      if (near === line || near in file.lines) numbers.add(near);
    }
  }
  let remark = file.isMissing ? " (not found; give 'mcount export' its folder with --source)" : "";
  if (!remark && Object.keys(file.lines).length === 0) remark = " (its text is not in this report)";
  if (file.changed) remark = " (changed since the build, so its lines may have moved)";
  const name = element(
    "th",
    { scope: "col", class: "file", title: file.path },
    baseName(file.path) + remark,
  );
  const titles = [...weightTitles(), ...(showsCalls ? [`Calls${callsNote()}`] : []), "Line"];
  const { table, addRow } = listing("Source", titles, name, most);
  [...numbers]
    .sort((a, b) => a - b)
    .forEach((number, i) => {
      const line = lines.get(number);
      const attributes = {
        class: i > 0 && !numbers.has(number - 1) && "gap",
        "aria-current": line === current && "true",
      };
      addRow(attributes, line ?? {}, number, file.lines[number] ?? "");
      if (line) addBelow(addRow, line, 1);
    });
  return table;
}

function revealCurrent() {
  const row = host.querySelector("[aria-current]");
  const offset = row.getBoundingClientRect().top - host.getBoundingClientRect().top;
  host.scrollBy(0, offset - host.clientHeight / 2);
}

function say(text) {
  host.replaceChildren(element("p", { class: "foot" }, text.trim()));
}

function drawLines({ view, chosen }) {
  const lines = [...annotate(view, chosen).values()]
    .filter(({ line, total, calls }) => line > 0 && (total || calls))
    .sort((a, b) => b.total - a.total);
  if (lines.length === 0) {
    const advice = chosen === NONE ? "" : adviceOnLines(chosen);
    say(
      view.total[chosen] > 0
        ? `No lines are known for this function here. ${advice}`
        : "No line has any weight here.",
    );
    return;
  }
  const files = new Map(lines.map(({ file }) => [file, new Map()]));
  for (const line of lines) files.get(line.file).set(line.line, line);
  const current =
    lines.find(({ file, line }) => lineName(file, line) === state.line) ??
    lines.reduce((best, other) => (other.self > best.self ? other : best));
  host.replaceChildren(
    ...[...files].map(([file, own]) => sourceTable(file, own, lines[0].total, current)),
  );
  revealCurrent();
}

function drawInstructions({ type, chosen, threads, range, focus, hide, mine }) {
  const rows = profile.instructions?.[chosen];
  if (!Array.isArray(rows)) {
    say(
      rows
        ? `No instructions: ${rows}.`
        : "This report does not hold this function's instructions. 'mcount annotate --asm' shows them.",
    );
    return;
  }
  const weights = rows.map((row) => row.weights[profile.types.indexOf(type)]);
  const isFiltered = threads || range || mine || focus.length + hide.length > 0;
  const name = element(
    "th",
    { scope: "col", class: "file" },
    isFiltered ? "Code (the filters do not apply to these figures)" : "Code",
  );
  const titles = [...weightTitles(), ...(showsCalls ? ["Calls"] : []), "Address"];
  const most = weights.reduce((max, [, total]) => Math.max(max, total), 0);
  const { table, addRow } = listing("Instructions", titles, name, most);
  const made = rows.map(({ address, text, isTarget, followsGap, calls, lines }, i) => {
    // Above it come those of its lines that differ from the last one's.
    const last = i === 0 || followsGap ? [] : rows[i - 1].lines;
    const differs = lines.findIndex((line, depth) => line !== last[depth]);
    const first = differs < 0 && lines.length < last.length ? lines.length - 1 : differs;
    const above = (first < 0 ? [] : lines.slice(first)).map((line, k) => {
      const [owner, file, number, words] = profile.instructionLines[line];
      const shown =
        first + k ? inlinedText(owner, file, number, words) : `${file}:${number}  ${words.trim()}`;
      return addRow({ class: "below" }, {}, "", shown, first + k);
    });
    const [self, total] = weights[i];
    const row = addRow({}, { self, total, calls }, address, `${isTarget ? ">" : " "} ${text}`, 1);
    (above[0] ?? row).classList.toggle("gap", followsGap);
    return row;
  });
  host.replaceChildren(table);
  const hottest = weights.reduce((best, [self], i) => (self > weights[best][0] ? i : best), 0);
  made[hottest].setAttribute("aria-current", "true");
  revealCurrent();
}

export function startSource() {
  bindSwitch("instructions").hidden = !profile.instructions;
  subscribe(["chosen", "line", "instructions"], () => {
    byId("source-of").textContent = state.chosen === NONE ? "" : readableName(state.chosen);
    (state.instructions ? drawInstructions : drawLines)(state);
  });
}

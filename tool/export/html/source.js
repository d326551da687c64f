// The chosen function's source, with the weight of each line.

import { analyseFunction, selfByFrame } from "./analysis.js";
import { shareBar } from "./columns.js";
import { byId, element } from "./dom.js";
import { baseName, formatWeight } from "./format.js";
import { NONE, ORIGINS, functionName, profile } from "./profile.js";
import { state, subscribe } from "./state.js";

/** Lines on each side of one that has weight. */
const CONTEXT = 3;

const host = byId("source");

/** "" unless the advice would help: the function is the program's, and that has no debug data. */
export function adviceOnLines(fn) {
  const module = profile.modules[profile.functions.module[fn]];
  if (profile.functions.origin[fn] !== ORIGINS.program || !module.lacksDebugData) return "";
  return `Compile with -g, do not strip ${module.name}, and run it again to get its lines.`;
}

/** Without stacks, a line's total would leave out what it calls. */
function weightTitles() {
  return state.type.hasStacks ? ["Self", "Total"] : ["Self"];
}

function heading(file) {
  let remark = Object.keys(file.lines).length === 0 ? " (its text is not in this report)" : "";
  if (file.changed) remark = " (changed since the build, so its lines may have moved)";
  const titles = [...weightTitles(), "Line"].map((title) =>
    element("th", { scope: "col", class: "number" }, title),
  );
  const name = element(
    "th",
    { scope: "col", class: "file", title: file.path },
    baseName(file.path) + remark,
  );
  return element("thead", {}, element("tr", {}, ...titles, name));
}

/** `weights` maps line numbers to { frame, self, total }. A bar of `most` fills its cell. */
function listing(file, weights, most) {
  const numbers = new Set();
  for (const line of weights.keys()) {
    for (let near = line - CONTEXT; near <= line + CONTEXT; near++) {
      if (near === line || near in file.lines) numbers.add(near);
    }
  }
  const bar = (weight) =>
    weight ? shareBar(weight, most, formatWeight(weight, state.type.unit)) : "";
  const body = element("tbody");
  for (const line of [...numbers].sort((a, b) => a - b)) {
    const { frame, self, total } = weights.get(line) ?? {};
    const row = element("tr", {
      class: body.firstChild && !numbers.has(line - 1) && "gap",
      "data-frame": frame,
    });
    row.append(
      ...weightTitles().map((_, i) => element("td", { class: "number" }, bar([self, total][i]))),
      element("td", { class: "number quiet" }, line),
      element("td", { class: "code text" }, file.lines[line] ?? ""),
    );
    body.append(row);
  }
  return element("table", { "aria-label": "Source" }, heading(file), body);
}

/** Marks the line of a frame of the chosen function, and scrolls its card there. */
export function revealLine(frame) {
  const row = host.querySelector(`[data-frame="${frame}"]`);
  host.querySelector("[aria-current]")?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  const offset = row.getBoundingClientRect().top - host.getBoundingClientRect().top;
  host.scrollBy(0, offset - host.clientHeight / 2);
}

function draw() {
  const { view, chosen } = state;
  const selves = selfByFrame(view);
  const frames = [...analyseFunction(view, chosen).frames]
    .filter(([frame]) => profile.frames.line[frame] > 0)
    .map(([frame, total]) => ({ frame, total, self: selves.get(frame) ?? 0 }))
    .sort((a, b) => b.total - a.total);
  byId("source-of").textContent = chosen === NONE ? "" : functionName(chosen);
  if (frames.length === 0) {
    const advice = chosen === NONE ? "" : adviceOnLines(chosen);
    const cause =
      view.total[chosen] > 0
        ? `No lines are known for this function here. ${advice}`
        : "No line has any weight here.";
    host.replaceChildren(element("p", { class: "foot" }, cause.trim()));
    return;
  }
  const files = new Map();
  for (const weights of frames) {
    const file = profile.files[profile.frames.file[weights.frame]];
    if (!files.has(file)) files.set(file, new Map());
    files.get(file).set(profile.frames.line[weights.frame], weights);
  }
  host.replaceChildren(
    ...[...files].map(([file, weights]) => listing(file, weights, frames[0].total)),
  );
  revealLine(frames.reduce((best, other) => (other.self > best.self ? other : best)).frame);
}

export function startSource() {
  subscribe(["chosen"], draw);
}

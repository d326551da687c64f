// The weight and the calls of each line of a function, as tool/annotate/lines.c sums them for the
// command.

import { callSites } from "./analysis.js";
import { NONE, addTo, profile } from "./profile.js";

function lineIn(lines, frame) {
  const { file, line, function: fn } = profile.frames;
  const key = `${fn[frame]} ${file[frame]} ${line[frame]}`;
  if (!lines.has(key)) {
    const place = { fn: fn[frame], file: profile.files[file[frame]], line: line[frame] };
    lines.set(key, {
      ...place,
      self: 0,
      total: 0,
      calls: 0,
      callees: new Map(),
      tailCallees: new Map(),
      inlined: new Map(),
    });
  }
  return lines.get(key);
}

/**
 * Calls `visit` for each place of `fn` in a stack. It gets the lines there, from the function's own
 * to the innermost inlined one, and how many frames lie further in.
 */
function visitPlaces(table, stack, fn, lines, visit) {
  let chain = [];
  for (let at = stack, passed = 0; at !== NONE; at = table.parent[at]) {
    chain.push(table.frame[at]);
    if (table.fn[at] === fn) {
      let level = lines;
      const path = chain.toReversed().map((frame) => {
        const line = lineIn(level, frame);
        level = line.inlined;
        return line;
      });
      visit(path, passed);
    }
    if (!table.isInlined[at]) {
      passed += chain.length;
      chain = [];
    }
  }
}

/**
 * A map of lines: { fn, file, line, self, total, calls, callees, tailCallees, inlined }. The
 * callees map functions to calls, and `inlined` is such a map of lines again.
 */
export function annotate(view, fn) {
  const lines = new Map();
  for (const stack of view.stacks) {
    const counted = new Set();
    visitPlaces(view.table, stack, fn, lines, (path, passed) => {
      if (view.type.isArcs && passed > 0) return;
      if (passed === 0) path.at(-1).self += view.weights[stack];
      for (const line of path.filter((other) => !counted.has(other))) {
        line.total += view.weights[stack];
        counted.add(line);
      }
    });
  }
  // glibc rounds the address of a call, so its line is not known.
  for (const [stack, count, isTailCall] of profile.hasExactCalls ? callSites(view) : []) {
    const counted = new Set();
    visitPlaces(view.table, stack, fn, lines, (path, passed) => {
      if (passed !== 1) return;
      addTo(path.at(-1)[isTailCall ? "tailCallees" : "callees"], view.table.fn[stack], count);
      if (isTailCall) return;
      for (const line of path.filter((other) => !counted.has(other))) {
        line.calls += count;
        counted.add(line);
      }
    });
  }
  return lines;
}

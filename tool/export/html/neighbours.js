// The chosen function's callers and callees.

import { analyseFunction, selfByCaller } from "./analysis.js";
import { callsColumn, changeColumn, functionColumn, sideColumn, weightColumn } from "./columns.js";
import { STEADY, growth, trendOf } from "./comparison.js";
import { byId } from "./dom.js";
import { plural } from "./format.js";
import { NONE, addTo, callsType, hasCalls, profile, sum } from "./profile.js";
import { hasCutStacks, state, update, subscribe } from "./state.js";
import { Table } from "./table.js";

/** `near` and `far` name the ends of an arc: the chosen function's, and the one to list. */
const CALLERS = { title: "Callers", key: "callers", near: "callee", far: "caller" };
const CALLEES = { title: "Callees", key: "callees", near: "caller", far: "callee" };

/** Chooses a function, and takes the reader to it. */
function goToFunction(fn) {
  update({ picked: fn });
  byId("detail-title").focus();
}

/** A map from each of the chosen function's callers or callees to their calls. */
function countNeighbours({ calls }, { near, far }) {
  const counts = new Map();
  for (const arc of calls.arcs) if (arc[near] === state.chosen) addTo(counts, arc[far], arc.count);
  return counts;
}

/** The rows and the figures of a table of callers or callees. */
function neighbours(kind) {
  const { view, chosen } = state;
  const weights = analyseFunction(view, chosen)[kind.key];
  const counts = countNeighbours(view, kind);
  const callsOf = (fn) => counts.get(fn) ?? 0;
  const hasWeights = view.type.hasStacks || view.type === callsType || weights.size > 0;
  return {
    rows: [...new Set([...weights.keys(), ...counts.keys()])].sort(
      (a, b) => callsOf(b) - callsOf(a),
    ),
    columns: view.sides
      ? comparedColumns(kind, weights.size > 0)
      : [
          hasCalls && view.type !== callsType && callsColumn(callsOf),
          hasWeights && {
            ...weightColumn(view.type.title, view, (fn) => weights.get(fn) ?? 0),
            otherTitles: profile.types.map(({ title }) => title),
          },
        ],
  };
}

/**
 * What a comparison sets side by side. As in `mcount diff`, that is the self weight under each caller
 * if the self weight has changed, and otherwise the total. Without stacks, only calls are known.
 */
function comparedFigure(kind, hasWeights) {
  const { type, view, chosen } = state;
  const both = (find) => view.sides.map(find);
  if (type === callsType || (hasCalls && !hasWeights))
    return { type: callsType, name: "calls", parts: both((side) => countNeighbours(side, kind)) };
  const self = both((side) => side.self[chosen]);
  if (kind === CALLERS && trendOf(type, self) !== STEADY)
    return { type, name: "self", parts: both((side) => selfByCaller(side, chosen)) };
  return { type, name: "total", parts: both((side) => analyseFunction(side, chosen)[kind.key]) };
}

/** The row that explains the change comes first: the one that moved the most in its direction. */
function comparedColumns(kind, hasWeights) {
  const { type, name, parts } = comparedFigure(kind, hasWeights);
  const pairOf = (fn) => parts.map((part) => part.get(fn) ?? 0);
  // Recursion explains nothing, unless it is calls that are counted.
  const isRecursion = (fn) => fn === state.chosen && type !== callsType;
  const weightOf = (part) => sum([...part].map(([fn, weight]) => (isRecursion(fn) ? 0 : weight)));
  const selves = state.view.sides.map(({ self }) => self[state.chosen]);
  const direction = Math.sign(growth(type === state.type ? parts.map(weightOf) : selves));
  const change = changeColumn("Change", type, pairOf);
  const explained = (fn) => (direction ? direction * growth(pairOf(fn)) : change.value(fn));
  return [
    sideColumn("Old", type, pairOf, 0),
    sideColumn("New", type, pairOf, 1),
    {
      ...change,
      note: ` in ${name}`,
      value: (fn) => (isRecursion(fn) ? -Infinity : explained(fn)),
    },
  ];
}

function showNeighbours(table, kind) {
  const { rows, columns } = neighbours(kind);
  const none =
    hasCutStacks() || state.threads || state.range ? "pass the filters" : "were recorded";
  table.show([functionColumn(kind.title, (fn) => fn), ...columns], rows, `No ${kind.key} ${none}.`);
}

/** Describes the calls to the function that the table of callers does not account for. */
function describeRest(view, fn) {
  const rest = view.calls.received[fn] - sum([...countNeighbours(view, CALLERS).values()]);
  return rest > 0 && !view.sides
    ? `${plural(rest, "call")} from a caller that is unknown or hidden.`
    : "";
}

export function startNeighbours() {
  const tables = [CALLERS, CALLEES].map((kind) => [
    new Table(byId(kind.key), { label: kind.title, page: 7, choose: goToFunction }),
    kind,
  ]);
  subscribe(["chosen"], () => {
    if (state.chosen === NONE) return;
    for (const [table, kind] of tables) showNeighbours(table, kind);
    byId("other-callers").textContent = describeRest(state.view, state.chosen);
  });
}

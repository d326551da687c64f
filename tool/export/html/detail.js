// The chosen function: its figures, callers and callees.

import { analyseFunction } from "./analysis.js";
import { callsColumn, callsTitle, functionColumn, weightColumn } from "./columns.js";
import { byId, fillFigures } from "./dom.js";
import { formatCount, formatWeight, typeTitle } from "./format.js";
import { NONE, addTo, callsType, functionName, moduleName, profile } from "./profile.js";
import { callsFitView, state, update, watch } from "./state.js";
import { Table } from "./table.js";

/** Chooses a function, and takes the reader to it. */
function goToFunction(fn) {
  update({ chosen: fn });
  byId("detail-title").focus();
}

/** `near` and `far` name the ends of an arc: the chosen function's, and the one to list. */
function showNeighbours(table, title, weights, near, far) {
  const { view, chosen } = state;
  const counts = new Map();
  for (const arc of view.calls.arcs) {
    if (arc[near] === chosen) addTo(counts, arc[far], arc.count);
  }
  const columns = [
    functionColumn(title, (fn) => fn),
    callsType && view.type !== callsType && callsColumn((fn) => counts.get(fn) ?? 0),
    weightColumn(typeTitle(view.type), view, (fn) => weights.get(fn) ?? 0),
  ];
  const rows = new Set([...weights.keys(), ...(callsFitView() ? counts.keys() : [])]);
  const byCalls = (a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0);
  table.show(columns, [...rows].sort(byCalls), `No ${title.toLowerCase()} were recorded.`);
}

function figuresOf(view, fn) {
  const calls =
    view.calls.received[fn] > 0 ? [[callsTitle(), formatCount(view.calls.received[fn])]] : [];
  if (view.type === callsType) return calls;
  const weigh = (weights) => formatWeight(weights[fn], view.type.unit);
  return [["Self", weigh(view.self)], ["Total", weigh(view.total)], ...calls];
}

export function startDetail() {
  const callers = new Table(byId("callers"), { label: "Callers", page: 7, choose: goToFunction });
  const callees = new Table(byId("callees"), { label: "Callees", page: 7, choose: goToFunction });
  watch(["chosen"], () => {
    const { view, chosen } = state;
    byId("detail").hidden = chosen === NONE;
    if (chosen === NONE) return;
    const found = analyseFunction(view, chosen);
    byId("detail-title").textContent = functionName(chosen);
    byId("detail-place").textContent = [
      moduleName(chosen),
      profile.functions.inlined[chosen] && "has inlined copies, which take no calls",
    ]
      .filter(Boolean)
      .join(" · ");
    fillFigures(byId("detail-figures"), figuresOf(view, chosen));
    showNeighbours(callers, "Callers", found.callers, "callee", "caller");
    showNeighbours(callees, "Callees", found.callees, "caller", "callee");
    byId("detail-body").scrollTo(0, 0);
  });
}

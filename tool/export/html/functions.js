// The table of functions.

import { NOTHING, callsColumn, functionColumn, weightColumn } from "./columns.js";
import { byId } from "./dom.js";
import { formatWeight } from "./format.js";
import { callsType, moduleName, profile } from "./profile.js";
import { callsFitView, state, update, watch } from "./state.js";
import { Table } from "./table.js";

function perCallColumn({ total, calls, type }) {
  // The weight of a function's inlined copies belongs to no call.
  const isKnown = (fn) => calls.received[fn] > 0 && !profile.functions.inlined[fn];
  const value = (fn) => (isKnown(fn) ? total[fn] / calls.received[fn] : 0);
  const text = (weight) =>
    type.unit === "count" ? weight.toFixed(2) : formatWeight(weight, type.unit);
  return {
    title: "Total per call",
    class: "number minor",
    value,
    cell: (fn) => (value(fn) ? text(value(fn)) : NOTHING),
  };
}

function columnsFor(view) {
  const name = functionColumn("Function", (fn) => fn);
  const module = {
    title: "Module",
    class: "narrow minor quiet",
    rising: true,
    value: moduleName,
    cell: moduleName,
  };
  if (view.type === callsType)
    return [name, module, weightColumn("Calls", view, (fn) => view.self[fn])];
  return [
    name,
    module,
    weightColumn("Self", view, (fn) => view.self[fn]),
    weightColumn("Total", view, (fn) => view.total[fn]),
    callsType && callsColumn((fn) => view.calls.received[fn]),
    callsType && callsFitView() && perCallColumn(view),
  ];
}

export function startFunctions() {
  const table = new Table(byId("functions"), {
    label: "Functions",
    sortBy: "Self",
    page: 100,
    choose: (fn) => update({ chosen: fn }),
    isCurrent: (fn) => fn === state.chosen,
  });
  watch(["view", "matches"], () => {
    const { view, matches } = state;
    const isShown = (fn) => view.total[fn] > 0 || (callsFitView() && view.calls.received[fn] > 0);
    const rows = [...profile.functions.name.keys()]
      .filter((fn) => isShown(fn) && (matches?.[fn] ?? true))
      .sort(
        (a, b) => view.total[b] - view.total[a] || view.calls.received[b] - view.calls.received[a],
      );
    const advice = matches
      ? "No function matches the search."
      : "Nothing was recorded here. Try another measure, thread or range, or a longer run.";
    table.show(columnsFor(view), rows, advice);
  });
  watch(["chosen"], () => table.markCurrent());
}

// The table of functions.

import {
  NOTHING,
  callsColumn,
  changeColumn,
  functionColumn,
  shareBar,
  sideColumn,
  weightColumn,
} from "./columns.js";
import { formatChangeShare } from "./comparison.js";
import { byId, element, reveal } from "./dom.js";
import { formatWeight } from "./format.js";
import { callsType, comparison, hasCalls, moduleName, profile } from "./profile.js";
import { whyEmpty } from "./remarks.js";
import {
  callsFitView,
  hasCutStacks,
  isOverLimit,
  listedFunctions,
  state,
  update,
  subscribe,
} from "./state.js";
import { Table } from "./table.js";

const USUAL_ROWS = 100;

const MODULE_COLUMN = {
  title: "Module",
  class: "narrow extra quiet",
  rising: true,
  value: moduleName,
  cell: moduleName,
};

function perCallColumn({ total, calls, type }) {
  // The weight of a function's inlined copies belongs to no call.
  const isKnown = (fn) => calls.received[fn] > 0 && !profile.functions.inlined[fn];
  const value = (fn) => (isKnown(fn) ? total[fn] / calls.received[fn] : 0);
  const text = (weight) =>
    type.unit === "count" ? weight.toFixed(2) : formatWeight(weight, type.unit);
  return {
    title: type.hasStacks ? "Total per call" : "Per call",
    class: "number minor",
    value,
    cell: (fn) => (value(fn) ? text(value(fn)) : NOTHING),
  };
}

function weightColumns(view) {
  if (view.type === callsType) return [weightColumn("Calls", view, (fn) => view.self[fn])];
  return [
    weightColumn("Self", view, (fn) => view.self[fn]),
    view.type.hasStacks && weightColumn("Total", view, (fn) => view.total[fn]),
    hasCalls && callsColumn((fn) => view.calls.received[fn]),
    hasCalls && callsFitView() && !hasCutStacks() && view.whole > 0 && perCallColumn(view),
  ];
}

/** The change with its share of the old total, over a bar. */
function withShare(column, view, pairOf) {
  const cell = (fn) => {
    const share = formatChangeShare(pairOf(fn), view.sides[0].whole);
    const percent = element("span", { class: "percent" }, share);
    return shareBar(column.value(fn), view.whole, column.cell(fn), " ", percent);
  };
  return { ...column, cell };
}

function comparisonColumns(view) {
  const selves = (fn) => view.sides.map((side) => side.self[fn]);
  const totals = (fn) => view.sides.map((side) => side.total[fn]);
  return [
    sideColumn("Old", view.type, selves, 0),
    sideColumn("New", view.type, selves, 1),
    withShare(changeColumn("Change", view.type, selves), view, selves),
    view.type.hasStacks && sideColumn("New total", view.type, totals, 1, "number extra"),
    view.type.hasStacks && changeColumn("Total change", view.type, totals, "number minor"),
  ];
}

function limitMark(fn) {
  return isOverLimit(fn)
    ? element("span", {}, " ", element("strong", { class: "grew mark" }, "over the limit"))
    : "";
}

function hint({ type }) {
  if (type === callsType) return profile.hasExactCalls ? "Calls are exact" : "Calls may be missing";
  if (comparison) return "Old, new and change are of self weight; shares are of the old total";
  return `Self is the function's own share${type.hasStacks ? "; total adds its callees" : ""}`;
}

/** The order of rows that the sorted column leaves equal. */
function tieBreaker({ total, calls, sides }) {
  const size = (fn) => (sides ? Math.abs(sides[1].total[fn] - sides[0].total[fn]) : total[fn]);
  return (a, b) => size(b) - size(a) || calls.received[b] - calls.received[a];
}

export function startFunctions() {
  const table = new Table(byId("functions"), {
    label: "Functions",
    sortBy: comparison ? "Change" : "Self",
    page: comparison?.top || USUAL_ROWS,
    choose(fn) {
      update({ picked: fn });
      reveal(byId("detail"));
    },
    isCurrent: (fn) => fn === state.chosen,
  });
  subscribe(["view", "matches"], () => {
    const { view, matches } = state;
    const columns = [
      functionColumn("Function", (fn) => fn, limitMark),
      MODULE_COLUMN,
      ...(comparison ? comparisonColumns : weightColumns)(view),
    ];
    const cause = matches ? "No function here matches the search." : whyEmpty();
    table.show(columns, listedFunctions().sort(tieBreaker(view)), cause);
    byId("functions-hint").textContent = hint(view);
  });
  subscribe(["chosen"], () => table.markCurrent());
}

// The source lines with the most weight of their own.

import { selfByFrame } from "./analysis.js";
import { functionColumn, weightColumn } from "./columns.js";
import { byId, element, reveal } from "./dom.js";
import { formatShare, formatWeight } from "./format.js";
import { addTo, functionName, lineName, moduleName, profile, sum } from "./profile.js";
import { whyEmpty } from "./remarks.js";
import { adviceOnLines } from "./source.js";
import { state, update, subscribe } from "./state.js";
import { Table } from "./table.js";

const MOST_PLACES = 3;

/** The result includes frames with no known line, as line 0. */
function hotLines(view, matches) {
  const { frames, files } = profile;
  return [...selfByFrame(view)]
    .map(([frame, weight]) => ({
      fn: frames.function[frame],
      file: files[frames.file[frame]],
      line: frames.line[frame],
      weight,
    }))
    .filter(({ fn }) => matches?.[fn] ?? true);
}

function place({ file, line }) {
  return lineName(file, line);
}

function text({ file, line }) {
  return file.lines[line]?.trim() ?? "";
}

function placeCell(row) {
  return element(
    "span",
    { title: row.file.path },
    place(row),
    row.file.changed ? element("strong", { class: "grew" }, " (changed)") : "",
  );
}

/** How much weight the table leaves out, where it is, and how to get its lines. */
function describeLineless(view, rows) {
  if (rows.length === 0) return "";
  const weights = new Map();
  for (const { fn, weight } of rows) addTo(weights, moduleName(fn) || functionName(fn), weight);
  const places = [...weights.keys()].sort((a, b) => weights.get(b) - weights.get(a));
  const named = places.slice(0, MOST_PLACES).join(", ");
  const more = places.length > MOST_PLACES ? " and elsewhere" : "";
  const weight = sum([...weights.values()]);
  const amount = `${formatWeight(weight, view.type.unit)} (${formatShare(weight, view.whole)})`;
  const advice = rows.map(({ fn }) => adviceOnLines(fn)).find(Boolean) ?? "";
  return `Left out: ${amount} with no line, in ${named}${more}. ${advice}`.trim();
}

function whyNone() {
  if (state.view.whole === 0) return whyEmpty();
  return state.matches
    ? "No function that matches the search has a line here."
    : "No lines are known here.";
}

export function startLines() {
  const table = new Table(byId("lines"), {
    label: "Hot lines",
    sortBy: "Self",
    page: 50,
    choose(row) {
      update({ picked: row.fn, line: place(row), instructions: false });
      reveal(byId("source-card"));
    },
    isCurrent: (row) => row.fn === state.chosen && place(row) === state.line,
  });
  subscribe(["view", "matches"], () => {
    const { view, matches } = state;
    const columns = [
      weightColumn("Self", view, (row) => row.weight),
      functionColumn("Function", (row) => row.fn),
      { title: "Line", class: "place quiet", rising: true, value: place, cell: placeCell },
      { title: "Text", class: "wrapped code", rising: true, value: text, cell: text },
    ];
    const rows = hotLines(view, matches);
    table.show(
      columns,
      rows.filter(({ line }) => line > 0),
      whyNone(),
    );
    byId("lineless").textContent = describeLineless(
      view,
      rows.filter(({ line }) => line === 0),
    );
  });
  subscribe(["chosen", "line"], () => table.markCurrent());
}

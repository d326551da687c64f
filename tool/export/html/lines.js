// The source lines with the most weight of their own.

import { selfByFrame } from "./analysis.js";
import { functionColumn, weightColumn } from "./columns.js";
import { byId, element } from "./dom.js";
import { baseName } from "./format.js";
import { profile } from "./profile.js";
import { revealLine } from "./source.js";
import { state, update, watch } from "./state.js";
import { Table } from "./table.js";

function hotLines(view, matches) {
  const { frames, files } = profile;
  return [...selfByFrame(view)]
    .map(([frame, weight]) => ({
      fn: frames.function[frame],
      file: files[frames.file[frame]],
      line: frames.line[frame],
      frame,
      weight,
    }))
    .filter(({ fn, file }) => file && (matches?.[fn] ?? true));
}

function place({ file, line }) {
  return `${baseName(file.path)}:${line}`;
}

function text({ file, line }) {
  return file.lines[line]?.trim() ?? "";
}

function placeCell(row) {
  return element(
    "span",
    { title: row.file.path },
    place(row),
    row.file.changed ? " (changed)" : "",
  );
}

export function startLines() {
  const table = new Table(byId("lines"), {
    label: "Hot lines",
    sortBy: "Self",
    page: 50,
    choose({ fn, frame }) {
      update({ chosen: fn });
      revealLine(frame);
    },
  });
  watch(["view", "matches"], () => {
    const { view, matches } = state;
    const columns = [
      weightColumn("Self", view, (row) => row.weight),
      functionColumn("Function", (row) => row.fn, "narrow"),
      { title: "Line", class: "narrow quiet", rising: true, value: place, cell: placeCell },
      { title: "Text", class: "wide code minor", rising: true, value: text, cell: text },
    ];
    const advice = matches
      ? "No function that matches the search has a line here."
      : "No lines are known here. Compile with -g to get them.";
    table.show(columns, hotLines(view, matches), advice);
  });
}

// The columns that several tables share.

import { changeText, growth } from "./comparison.js";
import { element, styled, wrappable } from "./dom.js";
import { formatCount, formatShare, formatWeight } from "./format.js";
import { originOf, swatch } from "./palette.js";
import { functionName, readableName } from "./profile.js";
import { callsFitView } from "./state.js";
import { rowButton } from "./table.js";

export const NOTHING = "–";

/** `markOf` may give a remark for beside the name. */
export function functionColumn(title, functionOf, markOf = () => "") {
  return {
    title,
    class: "name",
    rising: true,
    value: (row) => functionName(functionOf(row)),
    cell(row) {
      const fn = functionOf(row);
      return rowButton(
        { class: "code", title: functionName(fn) },
        swatch(originOf(fn)),
        element("span", {}, ...wrappable(readableName(fn)), markOf(fn)),
      );
    },
  };
}

export function shareBar(part, whole, ...children) {
  return styled(element("div", { class: "share" }, ...children), {
    "--share": `${(100 * part) / whole}%`,
  });
}

/** A weight and its share of the view, over a bar. */
export function weightColumn(title, view, value) {
  return {
    title,
    class: "number",
    value,
    cell(row) {
      const weight = value(row);
      if (!weight) return shareBar(0, 1, NOTHING, element("span", { class: "percent" }));
      const share = element("span", { class: "percent" }, formatShare(weight, view.whole));
      return shareBar(weight, view.whole, `${formatWeight(weight, view.type.unit)} `, share);
    },
  };
}

/** In a comparison, the old (0) or new (1) weight. `pairOf(row)` gives both. */
export function sideColumn(title, type, pairOf, side, className = "number") {
  const value = (row) => pairOf(row)[side];
  const cell = (row) => (value(row) ? formatWeight(value(row), type.unit) : NOTHING);
  return { title, class: className, value, cell };
}

/** It sorts by the absolute value of the change. */
export function changeColumn(title, type, pairOf, className = "number") {
  const value = (row) => Math.abs(growth(pairOf(row)));
  return { title, class: className, value, cell: (row) => changeText(type, pairOf(row)) };
}

export function callsNote() {
  return callsFitView() ? "" : " (unfiltered)";
}

export function callsColumn(value) {
  return {
    title: "Calls",
    note: callsNote(),
    class: "number",
    value,
    cell: (row) => (value(row) ? formatCount(value(row)) : NOTHING),
  };
}

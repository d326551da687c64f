// The columns that several tables share.

import { element, styled } from "./dom.js";
import { formatCount, formatShare, formatWeight } from "./format.js";
import { originOf, swatch } from "./palette.js";
import { functionName } from "./profile.js";
import { callsFitView } from "./state.js";
import { rowButton } from "./table.js";

export const NOTHING = "–";

export function functionColumn(title, functionOf, className = "wide") {
  return {
    title,
    class: className,
    rising: true,
    value: (row) => functionName(functionOf(row)),
    cell(row) {
      const fn = functionOf(row);
      return rowButton(
        { class: "code", title: functionName(fn) },
        swatch(originOf(fn)),
        functionName(fn),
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
      if (!weight) return shareBar(0, 1, NOTHING, element("span"));
      const share = element("span", {}, formatShare(weight, view.whole));
      return shareBar(weight, view.whole, `${formatWeight(weight, view.type.unit)} `, share);
    },
  };
}

export function callsTitle() {
  return callsFitView() ? "Calls" : "Calls (unfiltered)";
}

export function callsColumn(value) {
  return {
    title: callsTitle(),
    class: "number",
    value,
    cell: (row) => (value(row) ? formatCount(value(row)) : NOTHING),
  };
}

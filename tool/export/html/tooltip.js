// The one tooltip. Assistive technology gets the same facts from labels and tables.

import { byId, element, styled } from "./dom.js";

const GAP = 12;
const LONGEST_LINE = 600;
const tooltip = byId("tooltip");

function shortened(text) {
  return text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text;
}

/** Shows a title and lines of text near a point of the window. */
export function showTooltip(x, y, title, ...lines) {
  tooltip.replaceChildren(
    element("p", { class: "code" }, shortened(title)),
    ...lines.filter(Boolean).map((line) => element("p", {}, shortened(line))),
  );
  tooltip.hidden = false;
  const { width, height } = tooltip.getBoundingClientRect();
  const left = Math.max(0, Math.min(x + GAP, document.documentElement.clientWidth - width - GAP));
  const top = y + GAP + height < innerHeight ? y + GAP : y - height - 2 * GAP;
  styled(tooltip, { translate: `${left}px ${top}px` });
}

export function hideTooltip() {
  tooltip.hidden = true;
}

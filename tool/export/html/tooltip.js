// The one tooltip. Assistive technology gets the same facts from labels and tables.

import { byId, element, styled } from "./dom.js";
import { clipped } from "./format.js";

const GAP = 12;
const LONGEST_LINE = 600;
const tooltip = byId("tooltip");
let hasMoved = () => false;

/** Shows a title and lines of text near a point of the window, until `subject` scrolls from there. */
export function showTooltip(subject, x, y, title, ...lines) {
  const shownAt = subject.getBoundingClientRect().top;
  hasMoved = () => subject.getBoundingClientRect().top !== shownAt;
  tooltip.replaceChildren(
    element("p", { class: "code" }, clipped(title, LONGEST_LINE)),
    ...lines.filter(Boolean).map((line) => element("p", {}, clipped(line, LONGEST_LINE))),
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

export function startTooltip() {
  // The event of a scroll that brought the subject into view comes after the tooltip is shown.
  addEventListener("scroll", () => hasMoved() && hideTooltip(), { capture: true });
  addEventListener("resize", hideTooltip);
  addEventListener("popstate", hideTooltip);
}

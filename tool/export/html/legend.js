// The flame graph's legend: where its colours come from, and a way to hide each module.

import { GREW, SHRANK, STEADY } from "./comparison.js";
import { byId, element, onClick } from "./dom.js";
import { formatShare } from "./format.js";
import { originOf, swatch } from "./palette.js";
import { addTo, comparison } from "./profile.js";
import { addHidden, isOverLimit, state, subscribe } from "./state.js";

const MOST_ITEMS = 8;

function hideButton({ title, term }, text) {
  const attributes = { type: "button", class: "link", "aria-label": `Hide ${title}` };
  return onClick(element("button", attributes, text), () => {
    addHidden(term);
    byId("flame").focus({ preventScroll: true });
  });
}

function originItem([origin, weight]) {
  // The colours of a comparison do not stand for origins.
  if (comparison) return element("li", {}, hideButton(origin, `Hide ${origin.title}`));
  const share = weight ? `${formatShare(weight, state.view.whole)} self ` : "";
  return element(
    "li",
    {},
    swatch(origin),
    `${origin.title} `,
    element("span", { class: "quiet" }, share),
    origin.term ? hideButton(origin, "Hide") : "",
  );
}

function draw() {
  const { self, total } = state.view;
  const origins = new Map();
  total.forEach((weight, fn) => weight > 0 && addTo(origins, originOf(fn), self[fn]));
  const items = [...origins]
    .filter(([origin]) => origin.term || !comparison)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_ITEMS);
  const trends = comparison ? [GREW, SHRANK, STEADY] : [];
  const outline = element("li", {}, element("span", { class: "swatch over" }), "Over the limit");
  byId("legend").replaceChildren(
    ...trends.map((trend) => element("li", {}, swatch(trend), trend.title)),
    ...(comparison?.over.some(isOverLimit) ? [outline] : []),
    ...items.map(originItem),
  );
}

export function startLegend() {
  subscribe(["view"], draw);
}

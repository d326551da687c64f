// The filters in force, by name, in the bar that stays in sight. A click on one clears it.

import { byId, element, onClick, wrappable } from "./dom.js";
import { eventOfFilters } from "./events.js";
import { formatRange } from "./format.js";
import { readableName } from "./profile.js";
import { state, update, subscribe } from "./state.js";

/** `cleared` is the update that takes the filter away. */
function chip(kind, name, cleared) {
  const label = `Clear ${kind.toLowerCase()} ${name}`;
  const button = element(
    "button",
    { type: "button", class: `chip of-${Object.keys(cleared)}`, title: label, "aria-label": label },
    element("span", { class: "quiet" }, kind),
    " ",
    element("span", { class: "name" }, ...wrappable(name)),
  );
  return onClick(button, () => {
    update(cleared);
    (byId("chips").firstChild ?? byId("bar")).focus({ preventScroll: true });
  });
}

function rangeChip() {
  const { kind = "Range", name = formatRange(state.range) } = eventOfFilters(state) ?? {};
  const caveat = state.type.samples.time ? "" : " (the figures cover the whole run)";
  return chip(kind, name + caveat, { range: null });
}

function termChips(verb, key) {
  return state[key].map((term) => {
    const cleared = { [key]: state[key].filter((other) => other !== term) };
    return term.kind === "function"
      ? chip(verb, readableName(term.value), cleared)
      : chip(`${verb} ${term.kind}`, term.value, cleared);
  });
}

export function startChips() {
  subscribe(["view", "search"], () => {
    const chips = [
      state.threads && chip("Only", state.threads.title, { threads: null }),
      state.range && rangeChip(),
      ...termChips("Focus", "focus"),
      ...termChips("Hiding", "hide"),
      state.mine && chip("Hiding", "the system's code", { mine: false }),
      state.matches && chip("Search", state.search, { search: "" }),
    ];
    byId("chips").replaceChildren(...chips.filter(Boolean));
  });
}

// The filters in force, by name, in the bar that stays in sight. A click on one clears it.

import { byId, element } from "./dom.js";
import { eventOfFilters } from "./events.js";
import { formatRange } from "./format.js";
import { patternTitle } from "./patterns.js";
import { state, update, subscribe } from "./state.js";

/** `cleared` is the update that takes the filter away. */
function chip(kind, name, cleared) {
  const label = `Clear ${kind.toLowerCase()} ${name}`;
  const button = element(
    "button",
    { type: "button", class: "chip", title: label, "aria-label": label },
    element("span", { class: "quiet" }, kind),
    " ",
    element("span", { class: "name" }, name),
  );
  button.addEventListener("click", () => {
    update(cleared);
    (byId("chips").firstChild ?? byId("bar")).focus({ preventScroll: true });
  });
  return button;
}

function scopeChips() {
  const { threads, range } = state;
  const event = range && eventOfFilters(state);
  const caveat = state.type.samples.time ? "" : " (the figures cover the whole run)";
  if (event) {
    const name = threads ? `${event.name} in ${threads.title}` : event.name;
    return [
      chip(event.duration === null ? "Around" : "Span", name + caveat, {
        range: null,
        threads: null,
      }),
    ];
  }
  return [
    threads && chip("Only", threads.title, { threads: null }),
    range && chip("Range", formatRange(range) + caveat, { range: null }),
  ].filter(Boolean);
}

function patternChips(kind, key) {
  return state[key].map((pattern) =>
    chip(kind, patternTitle(pattern), { [key]: state[key].filter((other) => other !== pattern) }),
  );
}

/** What scrolls into view must come to rest below whichever part of the bar is sticky. */
function reserveRoom() {
  const height = Math.max(byId("bar").offsetHeight, byId("chips").offsetHeight);
  document.documentElement.style.setProperty("--bar-height", `${height}px`);
}

export function startChips() {
  subscribe(["type", "threads", "range", "focus", "hide", "mine"], () => {
    const chips = [
      ...scopeChips(),
      ...patternChips("Focus", "focus"),
      ...patternChips("Hiding", "hide"),
      ...(state.mine ? [chip("Hiding", "the system's code", { mine: false })] : []),
    ];
    byId("chips").replaceChildren(...chips);
    byId("chips").hidden = chips.length === 0;
  });
  const observer = new ResizeObserver(reserveRoom);
  observer.observe(byId("bar"));
  observer.observe(byId("chips"));
}

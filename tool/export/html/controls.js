// The choice of measure, the filters for threads, one's own code and patterns, and the search.
// Each shows what the state says.

import { weightUnder } from "./analysis.js";
import { formatPair } from "./comparison.js";
import { byId, element, onClick, onKeys } from "./dom.js";
import { formatShare, plural } from "./format.js";
import { compilePattern } from "./patterns.js";
import { profile } from "./profile.js";
import { addHidden, listedFunctions, state, update, subscribe } from "./state.js";
import { threadChoices } from "./threads.js";

function startTypes() {
  for (const type of profile.types) {
    // Without "off", a browser puts back what a control last showed, after Back or a reload.
    const radio = element("input", {
      type: "radio",
      name: "type",
      class: "unseen",
      autocomplete: "off",
    });
    radio.addEventListener("change", () => update({ type }));
    subscribe(["type"], () => (radio.checked = type === state.type));
    byId("types").append(
      element("label", { title: type.name }, radio, element("span", {}, type.title)),
    );
  }
}

function startThreads() {
  const select = byId("threads");
  const indent = threadChoices.some(({ isProcess }) => isProcess) ? "\u2003" : "";
  select.append(element("option", {}, "All threads"));
  for (const { title, isProcess } of threadChoices)
    select.append(element("option", {}, isProcess ? title : indent + title));
  select.hidden = threadChoices.length < 2;
  select.addEventListener("change", () =>
    update({ threads: threadChoices[select.selectedIndex - 1] ?? null }),
  );
  subscribe(["threads"], () => (select.selectedIndex = threadChoices.indexOf(state.threads) + 1));
}

/** Ties a button to a key of the state, and returns the button. */
export function bindSwitch(id, key = id, alsoChanged = {}) {
  subscribe([key], () => byId(id).setAttribute("aria-pressed", state[key]));
  return onClick(id, () => update({ [key]: !state[key], ...alsoChanged }));
}

/** The field is only a way in: a pattern that is in force is a chip. */
function startPattern() {
  const input = byId("pattern");
  const take = (use) => () => {
    const value = input.value.trim();
    const fault = "This is not a regular expression. Put \\ before a sign that is part of a name.";
    input.setCustomValidity(!value || compilePattern(value) ? "" : fault);
    if (!value || !input.reportValidity()) return;
    input.value = "";
    input.focus();
    use({ kind: "pattern", value });
  };
  const focus = take((term) => update({ focus: [term] }));
  input.addEventListener("input", () => input.setCustomValidity(""));
  onKeys(input, { Enter: focus });
  onClick("focus-pattern", focus);
  onClick("hide-pattern", take(addHidden));
}

/** Ties a search field to a key of the state. */
export function bindSearch(input, key) {
  input.addEventListener("input", () => update({ [key]: input.value }, key));
  onKeys(input, { Escape: () => update({ [key]: "" }) });
  subscribe([key], () => {
    if (input.value !== state[key]) input.value = state[key];
  });
}

function startSearch() {
  const input = byId("search");
  bindSearch(input, "search");
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.type === "search")
      return;
    event.preventDefault();
    input.focus({ preventScroll: true });
    input.select();
  });
}

function describeMatches() {
  const { matches, view } = state;
  if (!matches) return "";
  const pair = view.sides?.map((side) => weightUnder(side, matches));
  const weight = pair
    ? formatPair(view.type, pair)
    : `${formatShare(weightUnder(view, matches), view.whole)} of the total`;
  return `${plural(listedFunctions().length, "function")}, ${weight}`;
}

export function startControls() {
  startTypes();
  startThreads();
  bindSwitch("mine").hidden = profile.frames.function.every((fn) => profile.functions.mine[fn]);
  startPattern();
  startSearch();
  subscribe(["view", "matches"], () => {
    byId("matches").textContent = describeMatches();
  });
}

// The result of the gate: whether the diff passed, and the functions that are over the limit.

import { hasPart } from "./analysis.js";
import { byId, element, onClick, reveal } from "./dom.js";
import { comparison, profile, readableName } from "./profile.js";
import { state, update } from "./state.js";

function culprit(fn, type) {
  const button = element("button", { type: "button", class: "link code" }, readableName(fn));
  onClick(button, () => {
    update({
      type,
      picked: fn,
      ...(!hasPart(state.view, fn) && { focus: [], hide: [], mine: false }),
    });
    reveal(byId("detail"));
  });
  return element("li", {}, button);
}

export function startVerdict() {
  if (!comparison?.verdicts.length) return;
  const type = profile.types[profile.firstType];
  const hasFailed = comparison.verdicts.some(({ fails }) => fails);
  const notice = byId("verdict");
  notice.hidden = false;
  notice.classList.toggle("failed", hasFailed);
  byId("verdict-title").textContent = `${type.title}: ${hasFailed ? "failed" : "passed"}`;
  // The first verdict is that on the functions, if there is one.
  const [first, ...rest] = comparison.verdicts.map(({ text, fails }) =>
    element("p", { class: fails && "grew" }, text),
  );
  notice.append(
    first,
    element("ul", {}, ...comparison.over.map((fn) => culprit(fn, type))),
    ...rest,
  );
}

// The chosen function: its figures, the lock that it waits for, and the filters that it offers.

import { callsNote } from "./columns.js";
import { changeFigure } from "./comparison.js";
import { byId, fillFigures, onClick } from "./dom.js";
import { formatWeight, joinPresent } from "./format.js";
import {
  NONE,
  blockingType,
  callsType,
  functionName,
  moduleName,
  profile,
  readableName,
} from "./profile.js";
import { addHidden, state, update, subscribe } from "./state.js";

function figuresOf(view, fn) {
  const figure = (type, weightIn) =>
    view.sides
      ? changeFigure(type, view.sides.map(weightIn))
      : formatWeight(weightIn(view), type.unit);
  const isWeighed = view.type !== callsType;
  return [
    isWeighed && ["Self", figure(view.type, ({ self }) => self[fn])],
    view.type.hasStacks && ["Total", figure(view.type, ({ total }) => total[fn])],
    view.calls.received[fn] > 0 && [
      `Calls${callsNote()}`,
      figure(callsType, ({ calls }) => calls.received[fn]),
    ],
  ].filter(Boolean);
}

/** The lock that the chosen function waited for longest, while waits are shown. */
function awaitedLock() {
  const { type, chosen } = state;
  return type.hasWaits ? profile.locks.find(({ waiter }) => waiter === chosen) : undefined;
}

function drawLock() {
  const lock = awaitedLock();
  byId("lock").hidden = !lock;
  if (!lock) return;
  const holder =
    lock.holder === null
      ? "Its holder is not known."
      : `${readableName(lock.holder)} held it most.`;
  byId("lock-text").textContent = `Waits for ${lock.name}. ${holder}`;
  byId("holder").hidden = lock.holder === null;
}

/** The holder is another thread, on another stack, so those filters must go. */
function goToHolder() {
  update({ type: blockingType, picked: awaitedLock().holder, threads: null, focus: [] });
  byId("detail-title").focus();
}

function startFilters() {
  const chosen = () => ({ kind: "function", value: state.chosen });
  // A second term would widen the focus, since any of them may match.
  onClick("focus", () => update({ focus: [chosen()], picked: state.chosen, line: state.line }));
  onClick("hide", () => addHidden(chosen()));
  onClick("hide-module", () => addHidden({ kind: "module", value: moduleName(state.chosen) }));
}

function drawHead() {
  const { chosen, picked, table } = state;
  byId("detail-title").textContent = functionName(chosen);
  byId("detail-place").textContent = joinPresent(" · ", [
    moduleName(chosen),
    profile.functions.inlined[chosen] && "has inlined copies, which take no calls",
    picked !== NONE &&
      picked !== chosen &&
      !table.isHidden[picked] &&
      `shown in place of ${readableName(picked)}, which has no part in this view`,
  ]);
  byId("hide-module").hidden = !moduleName(chosen);
  byId("hide-module").textContent = `Hide module ${moduleName(chosen)}`;
}

export function startDetail() {
  startFilters();
  onClick("holder", goToHolder);
  subscribe(["chosen"], () => {
    const { view, chosen } = state;
    byId("detail").hidden = chosen === NONE;
    if (chosen === NONE) return;
    drawHead();
    drawLock();
    fillFigures(byId("detail-figures"), figuresOf(view, chosen));
    byId("detail-body").scrollTo(0, 0);
  });
}

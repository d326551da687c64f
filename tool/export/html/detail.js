// The chosen function: its figures, callers and callees, and the filters that it offers.

import { analyseFunction } from "./analysis.js";
import {
  callsColumn,
  callsTitle,
  changeColumn,
  functionColumn,
  sideColumn,
  weightColumn,
} from "./columns.js";
import { changeFigure } from "./comparison.js";
import { byId, fillFigures } from "./dom.js";
import { formatWeight, joinPresent, plural } from "./format.js";
import { exactPattern } from "./patterns.js";
import {
  NONE,
  addTo,
  callsType,
  functionName,
  hasCalls,
  moduleName,
  plainName,
  profile,
  readableName,
  sum,
} from "./profile.js";
import { addPattern, state, update, subscribe } from "./state.js";
import { Table } from "./table.js";

/** `near` and `far` name the ends of an arc: the chosen function's, and the one to list. */
const CALLERS = { title: "Callers", key: "callers", near: "callee", far: "caller" };
const CALLEES = { title: "Callees", key: "callees", near: "caller", far: "callee" };

/** Chooses a function, and takes the reader to it. */
function goToFunction(fn) {
  update({ picked: fn });
  byId("detail-title").focus();
}

function countNeighbours({ near, far }) {
  const counts = new Map();
  for (const arc of state.view.calls.arcs) {
    if (arc[near] === state.chosen) addTo(counts, arc[far], arc.count);
  }
  return counts;
}

/** `weights` has a map by function for the view, or for each side of a comparison. */
function neighbourColumns(counts, weights) {
  const { view } = state;
  if (view.sides) {
    const pairOf = (fn) => weights.map((side) => side.get(fn) ?? 0);
    return [
      sideColumn("Old", view, pairOf, 0),
      sideColumn("New", view, pairOf, 1),
      changeColumn("Change", view, pairOf),
    ];
  }
  const hasWeights = view.type.hasStacks || view.type === callsType || weights[0].size > 0;
  return [
    hasCalls && view.type !== callsType && callsColumn((fn) => counts.get(fn) ?? 0),
    hasWeights && weightColumn(view.type.title, view, (fn) => weights[0].get(fn) ?? 0),
  ];
}

function showNeighbours(table, kind, found) {
  const counts = countNeighbours(kind);
  const weights = found.map((tallies) => tallies[kind.key]);
  const listed = state.view.sides ? weights : [...weights, counts];
  const rows = new Set(listed.flatMap((map) => [...map.keys()]));
  const byCalls = (a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0);
  const columns = [functionColumn(kind.title, (fn) => fn), ...neighbourColumns(counts, weights)];
  table.show(columns, [...rows].sort(byCalls), `No ${kind.key} were recorded.`);
}

/** Describes the calls to the function that the table of callers does not account for. */
function describeRest({ calls, sides }, fn) {
  const rest = calls.received[fn] - sum([...countNeighbours(CALLERS).values()]);
  return rest > 0 && !sides
    ? `${plural(rest, "call")} from a caller that is unknown or hidden.`
    : "";
}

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
      callsTitle(),
      figure(callsType, ({ calls }) => calls.received[fn]),
    ],
  ].filter(Boolean);
}

const blockingType = profile.types.find((type) => type.name === "blocking");

/** The lock that the chosen function waited for longest, while waits are shown. */
function awaitedLock() {
  const { type, chosen } = state;
  const showsWaits = type.hasWaits && type !== blockingType;
  return showsWaits ? profile.locks.find(({ waiter }) => waiter === chosen) : undefined;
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
  const offer = (id, key, nameOf) =>
    byId(id).addEventListener("click", () => addPattern(key, exactPattern(nameOf(state.chosen))));
  // A second pattern would widen the focus, since any of them may match.
  byId("focus").addEventListener("click", () =>
    update({ focus: [exactPattern(plainName(state.chosen))], picked: state.chosen }),
  );
  offer("hide", "hide", plainName);
  offer("hide-module", "hide", moduleName);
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
  byId("hide-module").textContent = `Hide ${moduleName(chosen)}`;
}

export function startDetail() {
  const [callers, callees] = [CALLERS, CALLEES].map(
    ({ title, key }) => new Table(byId(key), { label: title, page: 7, choose: goToFunction }),
  );
  startFilters();
  byId("holder").addEventListener("click", goToHolder);
  subscribe(["chosen"], () => {
    const { view, chosen } = state;
    byId("detail").hidden = chosen === NONE;
    if (chosen === NONE) return;
    const found = (view.sides ?? [view]).map((side) => analyseFunction(side, chosen));
    drawHead();
    drawLock();
    fillFigures(byId("detail-figures"), figuresOf(view, chosen));
    showNeighbours(callers, CALLERS, found);
    byId("other-callers").textContent = describeRest(view, chosen);
    showNeighbours(callees, CALLEES, found);
    byId("detail-body").scrollTo(0, 0);
  });
}

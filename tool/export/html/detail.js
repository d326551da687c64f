// The chosen function: its figures, callers and callees, and the filters that it offers.

import { analyseFunction, selfByCaller } from "./analysis.js";
import {
  callsColumn,
  callsNote,
  changeColumn,
  functionColumn,
  sideColumn,
  weightColumn,
} from "./columns.js";
import { STEADY, changeFigure, growth, trendOf } from "./comparison.js";
import { byId, fillFigures, onClick } from "./dom.js";
import { formatWeight, joinPresent, plural } from "./format.js";
import {
  NONE,
  addTo,
  blockingType,
  callsType,
  functionName,
  hasCalls,
  moduleName,
  profile,
  readableName,
  sum,
} from "./profile.js";
import { addHidden, hasCutStacks, state, update, subscribe } from "./state.js";
import { Table } from "./table.js";

/** `near` and `far` name the ends of an arc: the chosen function's, and the one to list. */
const CALLERS = { title: "Callers", key: "callers", near: "callee", far: "caller" };
const CALLEES = { title: "Callees", key: "callees", near: "caller", far: "callee" };

/** Chooses a function, and takes the reader to it. */
function goToFunction(fn) {
  update({ picked: fn });
  byId("detail-title").focus();
}

/** A map from each of the chosen function's callers or callees to their calls. */
function countNeighbours({ calls }, { near, far }) {
  const counts = new Map();
  for (const arc of calls.arcs) if (arc[near] === state.chosen) addTo(counts, arc[far], arc.count);
  return counts;
}

/** The rows and the figures of a table of callers or callees. */
function neighbours(kind) {
  const { view, chosen } = state;
  const weights = analyseFunction(view, chosen)[kind.key];
  const counts = countNeighbours(view, kind);
  const callsOf = (fn) => counts.get(fn) ?? 0;
  const hasWeights = view.type.hasStacks || view.type === callsType || weights.size > 0;
  return {
    rows: [...new Set([...weights.keys(), ...counts.keys()])].sort(
      (a, b) => callsOf(b) - callsOf(a),
    ),
    columns: view.sides
      ? comparedColumns(kind, weights.size > 0)
      : [
          hasCalls && view.type !== callsType && callsColumn(callsOf),
          hasWeights && {
            ...weightColumn(view.type.title, view, (fn) => weights.get(fn) ?? 0),
            otherTitles: profile.types.map(({ title }) => title),
          },
        ],
  };
}

/**
 * What a comparison sets side by side. As in `mcount diff`, that is the self weight under each caller
 * if the self weight has changed, and otherwise the total. Without stacks, only calls are known.
 */
function comparedFigure(kind, hasWeights) {
  const { type, view, chosen } = state;
  const both = (find) => view.sides.map(find);
  if (type === callsType || (hasCalls && !hasWeights))
    return { type: callsType, name: "calls", parts: both((side) => countNeighbours(side, kind)) };
  const self = both((side) => side.self[chosen]);
  if (kind === CALLERS && trendOf(type, self) !== STEADY)
    return { type, name: "self", parts: both((side) => selfByCaller(side, chosen)) };
  return { type, name: "total", parts: both((side) => analyseFunction(side, chosen)[kind.key]) };
}

/** The row that explains the change comes first: the one that moved the most in its direction. */
function comparedColumns(kind, hasWeights) {
  const { type, name, parts } = comparedFigure(kind, hasWeights);
  const pairOf = (fn) => parts.map((part) => part.get(fn) ?? 0);
  // Recursion explains nothing, unless it is calls that are counted.
  const isRecursion = (fn) => fn === state.chosen && type !== callsType;
  const weightOf = (part) => sum([...part].map(([fn, weight]) => (isRecursion(fn) ? 0 : weight)));
  const selves = state.view.sides.map(({ self }) => self[state.chosen]);
  const direction = Math.sign(growth(type === state.type ? parts.map(weightOf) : selves));
  const change = changeColumn("Change", type, pairOf);
  const explained = (fn) => (direction ? direction * growth(pairOf(fn)) : change.value(fn));
  return [
    sideColumn("Old", type, pairOf, 0),
    sideColumn("New", type, pairOf, 1),
    {
      ...change,
      note: ` in ${name}`,
      value: (fn) => (isRecursion(fn) ? -Infinity : explained(fn)),
    },
  ];
}

function showNeighbours(table, kind) {
  const { rows, columns } = neighbours(kind);
  const none =
    hasCutStacks() || state.threads || state.range ? "pass the filters" : "were recorded";
  table.show([functionColumn(kind.title, (fn) => fn), ...columns], rows, `No ${kind.key} ${none}.`);
}

/** Describes the calls to the function that the table of callers does not account for. */
function describeRest(view, fn) {
  const rest = view.calls.received[fn] - sum([...countNeighbours(view, CALLERS).values()]);
  return rest > 0 && !view.sides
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
  const [callers, callees] = [CALLERS, CALLEES].map(
    ({ title, key }) => new Table(byId(key), { label: title, page: 7, choose: goToFunction }),
  );
  startFilters();
  onClick("holder", goToHolder);
  subscribe(["chosen"], () => {
    const { view, chosen } = state;
    byId("detail").hidden = chosen === NONE;
    if (chosen === NONE) return;
    drawHead();
    drawLock();
    fillFigures(byId("detail-figures"), figuresOf(view, chosen));
    showNeighbours(callers, CALLERS);
    byId("other-callers").textContent = describeRest(view, chosen);
    showNeighbours(callees, CALLEES);
    byId("detail-body").scrollTo(0, 0);
  });
}

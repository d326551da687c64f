// The choice of measure, the thread filter, the search, and the line that says what they leave.

import { weightUnder } from "./analysis.js";
import { byId, element, onKeys } from "./dom.js";
import { formatMoment, formatShare, formatWeight, plural, typeTitle } from "./format.js";
import { callsType, hasWaits, idleThreads, processOf, profile, threadName } from "./profile.js";
import { state, update, watch } from "./state.js";

function startTypes() {
  for (const type of profile.types) {
    const radio = element("input", { type: "radio", name: "type", class: "unseen" });
    radio.checked = type === state.type;
    radio.addEventListener("change", () => update({ type }));
    byId("types").append(
      element("label", { title: type.name }, radio, element("span", {}, typeTitle(type))),
    );
  }
}

/** The threads that are not idle, each process if there are several, and each thread. */
function threadChoices() {
  const processes = new Map();
  profile.threads.forEach((_, thread) => {
    const process = processOf(thread);
    if (!processes.has(process)) processes.set(process, []);
    processes.get(process).push(thread);
  });
  const choices = [];
  if (idleThreads.size > 0) {
    const members = new Set([...profile.threads.keys()].filter((i) => !idleThreads.has(i)));
    choices.push({ title: "Threads that are not idle", members, isProcess: false });
  }
  for (const threads of processes.values()) {
    if (processes.size > 1) {
      const { pid, program, rank } = profile.threads[threads[0]];
      const title = [`Process ${pid ?? "unknown"}`, program, rank !== null && `rank ${rank}`]
        .filter(Boolean)
        .join(", ");
      choices.push({ title, members: new Set(threads), isProcess: true });
    }
    for (const thread of threads) {
      const { name, tid } = profile.threads[thread];
      const idle = idleThreads.has(thread) ? ", idle" : "";
      const title = (name && tid ? `${name} (${tid})` : threadName(thread)) + idle;
      if (name || tid) choices.push({ title, members: new Set([thread]), isProcess: false });
    }
  }
  return choices;
}

function startThreads() {
  const select = byId("threads");
  const choices = threadChoices();
  const indent = choices.some(({ isProcess }) => isProcess) ? "\u2003" : "";
  select.append(element("option", {}, "All threads"));
  for (const { title, isProcess } of choices)
    select.append(element("option", {}, isProcess ? title : indent + title));
  select.hidden = choices.length < 2;
  select.addEventListener("change", () =>
    update({ threads: choices[select.selectedIndex - 1] ?? null }),
  );
}

function startSearch() {
  const input = byId("search");
  const search = () => {
    const text = input.value.trim().toLowerCase();
    update({
      matches: text
        ? profile.functions.name.map((name) => name.toLowerCase().includes(text))
        : null,
    });
  };
  input.addEventListener("input", search);
  onKeys(input, {
    Escape() {
      input.value = "";
      search();
    },
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.type === "search")
      return;
    event.preventDefault();
    input.select();
    input.focus();
  });
}

function describeMatches() {
  const { matches, view } = state;
  if (!matches) return "";
  const count = matches.filter((matched, fn) => matched && view.total[fn] > 0).length;
  return `${plural(count, "function")}, ${formatShare(weightUnder(view, matches), view.whole)} of the total`;
}

function caveats() {
  const { type, threads, range, view } = state;
  const isFlat = view.whole > 0 && !type.hasStacks;
  return [
    type === callsType && "Each call is a stack of two: the caller and the callee.",
    type !== callsType &&
      isFlat &&
      "The samples have no callers, so totals leave out callees. mcount run records whole stacks.",
    callsType &&
      threads &&
      !threads.isProcess &&
      "Calls are not counted by thread: they are the whole process's.",
    hasWaits(type) &&
      !threads &&
      idleThreads.size > 0 &&
      `That includes ${plural(idleThreads.size, "idle thread")}, which the thread filter can leave out.`,
    type.name.startsWith("inuse_") &&
      profile.types.some(({ name }) => name === "peak_space") &&
      "This is what was left at the end. Peak heap shows what filled the memory.",
    range && !type.samples.time && "This measure has no times, so it covers the whole run.",
    range && type.samples.time?.includes(null) && "Samples that have no time are left out.",
    range && type.samples.time && callsType && "Calls have no times: they cover the whole run.",
  ].filter(Boolean);
}

function describeScope() {
  const { type, threads, range, view } = state;
  const byThread = threads && (threads.isProcess || type !== callsType);
  let scope = ` in ${byThread ? threads.title : "all threads"}`;
  if (range && type.samples.time) {
    const [from, to] = range.map((time) => formatMoment(time, (range[1] - range[0]) / 100));
    scope += `, from ${from} to ${to}`;
  }
  const total = element("strong", {}, `${typeTitle(type)}: ${formatWeight(view.whole, type.unit)}`);
  byId("scope").replaceChildren(total, [`${scope}.`, ...caveats()].join(" "));
}

export function startControls() {
  startTypes();
  startThreads();
  startSearch();
  watch(["view"], describeScope);
  watch(["view", "matches"], () => {
    byId("matches").textContent = describeMatches();
  });
}

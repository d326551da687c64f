// What the thread filter offers. A choice is { kind, key, title, members }, and may have `isProcess`
// or `isOneThread`. `members` is a set of threads, and the address has the choice as kind=key.

import { joinPresent } from "./format.js";
import {
  comparison,
  groups,
  idleThreads,
  madeUnique,
  processOf,
  profile,
  threadName,
} from "./profile.js";

function processChoice(threads) {
  const { pid, program, rank } = profile.threads[threads[0]];
  const title = joinPresent(", ", [`Process ${pid}`, program, rank !== null && `rank ${rank}`]);
  return { kind: "process", key: `${pid}`, title, members: new Set(threads), isProcess: true };
}

/** A thread that was renamed is in the profile once for each name. */
function threadChoice(threads) {
  const { tid } = profile.threads[threads[0]];
  const name = threads
    .map((thread) => profile.threads[thread].name)
    .filter(Boolean)
    .join(" / ");
  const idle = idleThreads.has(threads[0]) ? ", idle" : "";
  const title = (name && tid ? `${name} (${tid})` : threadName(threads[0])) + idle;
  return {
    kind: "thread",
    key: `${tid || name}`,
    title,
    name,
    first: threads[0],
    members: new Set(threads),
    isOneThread: true,
  };
}

/** The threads that are not idle, each process if there are several, and each thread. */
function gatherChoices() {
  const all = [...profile.threads.keys()];
  const identity = (thread) => profile.threads[thread].tid || profile.threads[thread].name;
  const choices = [];
  if (idleThreads.size > 0) {
    const members = new Set(all.filter((thread) => !idleThreads.has(thread)));
    choices.push({ kind: "thread", key: "not-idle", title: "Threads that are not idle", members });
  }
  const processes = groups(all, processOf);
  // Time that has no pid, as after a kill, is not one more process.
  const known = new Set(processes.filter(([thread]) => profile.threads[thread].pid !== null));
  for (const threads of processes) {
    if (known.size > 1 && known.has(threads)) choices.push(processChoice(threads));
    for (const same of groups(threads.filter(identity), identity)) choices.push(threadChoice(same));
  }
  for (const ofKind of groups(choices, ({ kind }) => kind)) {
    madeUnique(ofKind.map(({ key }) => key)).forEach((key, i) => (ofKind[i].key = key));
  }
  return choices;
}

export const threadChoices = comparison ? [] : gatherChoices();

const ownChoices = new Map(
  threadChoices
    .filter(({ isOneThread }) => isOneThread)
    .flatMap((choice) => [...choice.members].map((thread) => [thread, choice])),
);

/** One number for a thread, under whichever of its names the profile has it. */
export function wholeThread(thread) {
  return ownChoices.get(thread)?.first ?? thread;
}

/** All of a thread's names. */
export function wholeThreadName(thread) {
  return ownChoices.get(thread)?.name || threadName(thread);
}

/** The choice of just this thread; null if that would leave out nothing, or it has none. */
export function choiceOfThread(thread) {
  return threadChoices.length < 2 ? null : (ownChoices.get(thread) ?? null);
}

/** By its key, or a thread by a name that no other has. Undefined if there is none. */
export function findThreadChoice(kind, key) {
  const byKey = threadChoices.find((choice) => choice.kind === kind && choice.key === key);
  const named = [...ownChoices.keys()].filter((thread) => profile.threads[thread].name === key);
  return byKey ?? (kind === "thread" && named.length === 1 ? ownChoices.get(named[0]) : undefined);
}

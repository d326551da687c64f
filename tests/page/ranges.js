// In any range of time, the page and the command give each function the same figures, and no thread
// more time than the range lasts.

import { assertAgree, makeProfile, mcount, openPage, optionsOf } from "./both.js";
import { below, pick, several } from "./random.js";

const PROFILES = 4;
const VIEWS_OF_EACH = 25;
const LENGTH = 1e6;

/** The weights add up to far more than the run lasts. */
function randomSample() {
  const weight = 1 + below(LENGTH / 5);
  const weights = pick([`${weight} 0 ${weight} 0`, `0 ${weight} ${weight} 0`, `0 0 0 ${weight}`]);
  const thread = pick(["tid=1|thread=a", "tid=1|thread=b", "tid=2|thread=c", "thread=many"]);
  return `main;${pick(["f", "g", "h"])}|${weights}|pid=1|${thread}|time=${LENGTH + below(LENGTH)}`;
}

let fullThreads = 0;
for (let round = 0; round < PROFILES; round++) {
  const profile = [
    ...["cpu", "wait", "wall", "blocking"].map((name) => `type ${name} nanoseconds`),
    `recorded ${LENGTH} ${LENGTH}`,
    ...several(60, 90, randomSample),
  ];
  makeProfile("random.pprof", profile);
  const page = openPage("export", "--format=html", "-o", "-", "random.pprof");
  for (let view = 0; view < VIEWS_OF_EACH; view++) {
    const from = below(LENGTH / 2);
    const length = 1 + below(LENGTH / 2);
    const sample = pick(["cpu", "wait", "wall", "wall", "blocking"]);
    const filter = pick([[], [["thread", "1"]], [["thread", "1"]], [["focus", "^f$"]]]);
    const range = [from, from + length].map((time) => (time / 1e9).toFixed(9)).join("-");
    const choices = [["sample", sample], ["range", range], ...filter];
    const input = { profile, options: optionsOf(choices) };
    const { self, whole } = page.show(choices).view;
    const { stdout } = mcount("report", "--format=json", ...input.options, "random.pprof");
    const rows = stdout ? JSON.parse(stdout).functions : [];
    assertAgree(
      [...self].flatMap((weight, fn) => (weight ? `${page.plainName(fn)} ${weight}` : [])).sort(),
      rows.flatMap((row) => (row.self ? `${row.name} ${row.self}` : [])).sort(),
      input,
    );
    if (filter[0]?.[0] !== "thread" || sample === "blocking") continue;
    assertAgree(whole <= length, true, { ...input, whole });
    fullThreads += whole > 0.99 * length;
  }
}
assertAgree(fullThreads > 0, true, { fullThreads });

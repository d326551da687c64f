// The page and the differential flame graph take the same changes for chance.

import assert from "node:assert/strict";
import { assertAgree, makeProfile, openPage, outputOf } from "./both.js";
import { below, pick, several } from "./random.js";

const GREY = "#dcdde0";
const files = ["old.pprof", "new.pprof"];
const verdicts = new Set();

for (let round = 0; round < 12; round++) {
  const grain = pick([1e5, 1e6, 4e6]);
  const before = several(2, 20, () => 100 + below(300));
  const counts = [before, before.map((count) => count - 80 + below(160))];
  counts.forEach((side, i) => {
    const all = side.reduce((a, b) => a + b);
    makeProfile(files[i], [
      "type cpu nanoseconds",
      `comment #mcount samples ${all} ${all} ${all * grain}`,
      ...side.map((count, fn) => `f${fn}|${count * grain}`),
    ]);
  });
  const { colourOfChange, STEADY, profile } = openPage("diff", "--format=html", ...files);
  const picture = outputOf("diff", "--format=svg", ...files);
  before.forEach((_, fn) => {
    const [, fill] = picture.match(new RegExp(`<title>f${fn}\\b.*?fill="(#\\w+)"`, "s"));
    const pair = counts.map((side) => side[fn] * grain);
    const isSteady = colourOfChange(profile.types[0], pair) === STEADY;
    assertAgree(isSteady, fill === GREY, { counts, grain, fn });
    verdicts.add(isSteady);
  });
}
assert.equal(verdicts.size, 2);

// The page and the text report round amounts and shares alike.

import { assertAgree, makeProfile, openPage, outputOf } from "./both.js";
import { below, oneIn, pick, several } from "./random.js";

const UNITS = ["nanoseconds", "bytes", "count"];

/** Many lie just where rounding goes up, or where the next digit or unit begins. */
function amount() {
  const digits = pick([1 + below(9999), 5 + 10 * below(1000), 125 * (1 + below(80)), 9995, 1000]);
  return Math.max(1, digits * 10 ** below(9) + (oneIn(4) ? pick([-1, 1]) : 0));
}

/** Weights with a round sum, which makes shares such as 6.25%. */
function partsOfRoundSum() {
  const parts = several(1, 30, () => 1 + below(pick([3, 60])));
  const sum = parts.reduce((a, b) => a + b);
  const whole = pick([80, 400, 2000, 10000].filter((round) => round > sum));
  return [...parts, whole - sum];
}

/** The page's own ways of writing a figure, as the text report writes them. */
function asInText(text) {
  return text
    .replace("µs", "us")
    .replace(/,(?=.* s$)/g, "")
    .replace(/^(\d) ns$/, "$1.00 ns")
    .replace(/^(\d\d) ns$/, "$1.0 ns")
    .replace("<0.1%", "0.0%")
    .replace("100%", "100.0%");
}

function check(unit, weights) {
  const samples = weights.map((weight, i) => `f${i}|${weight}`);
  makeProfile("amounts.pprof", [`type events ${unit}`, ...samples]);
  const { formatWeight, formatShare, sum } = openPage(
    "export",
    "--format=html",
    "-o",
    "-",
    "amounts.pprof",
  );
  const rows = outputOf("report", "amounts.pprof").matchAll(
    /^ *(\S+(?: \S+)?) +(\S+%) .*f(\d+)$/gm,
  );
  const printed = new Map([...rows].map(([, self, share, i]) => [Number(i), [self, share]]));
  const whole = sum(weights);
  weights.forEach((weight, i) => {
    const ours = [formatWeight(weight, unit), formatShare(weight, whole)].map(asInText);
    assertAgree(ours, printed.get(i), { unit, weight, whole });
  });
}

for (const unit of UNITS) {
  check(unit, several(2000, 2000, amount));
  check(unit, [amount(), 1]);
  for (let round = 0; round < 4; round++) check(unit, partsOfRoundSum());
}

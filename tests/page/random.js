// Random choices that SEED decides, so that a failure comes again.

import { createHash } from "node:crypto";

export const SEED = process.env.SEED ?? "1";

let draws = 0;

/** A whole number from 0 to limit - 1. */
export function below(limit) {
  return createHash("sha256").update(`${SEED} ${draws++}`).digest().readUIntBE(0, 6) % limit;
}

export function oneIn(count) {
  return below(count) === 0;
}

export function pick(choices) {
  return choices[below(choices.length)];
}

/** A list of from `least` to `most` results of `make`. */
export function several(least, most, make) {
  return Array.from({ length: least + below(most - least + 1) }, () => make());
}

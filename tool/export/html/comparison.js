// How a change between two profiles is judged and shown. A pair is [old, new].

import { element } from "./dom.js";
import { formatShare, formatWeight } from "./format.js";
import { comparison } from "./profile.js";

export const GREW = { title: "Grew", hue: 6, vivid: 1.2 };
export const SHRANK = { title: "Shrank", hue: 212, vivid: 1.2 };
export const STEADY = { title: "Unchanged, or within chance", hue: 220, vivid: 0.08 };

export function growth([before, after]) {
  return after - before;
}

/** How far the two may differ by the chance of sampling: diff_margin() of the command. */
export function margin(type, pair) {
  const [a, b] = type.noise.map(
    ({ grain, whole }, side) => grain * (pair[side] * (1 - pair[side] / whole) + grain),
  );
  return comparison.deviations * Math.sqrt(a + b);
}

export function trendOf(type, pair) {
  if (Math.abs(growth(pair)) <= margin(type, pair)) return STEADY;
  return growth(pair) > 0 ? GREW : SHRANK;
}

/** The larger the change is relative to the weight, the more vivid its colour. */
export function colourOfChange(type, pair) {
  const trend = trendOf(type, pair);
  if (trend === STEADY) return trend;
  const part = Math.abs(growth(pair)) / Math.max(...pair);
  return { ...trend, vivid: trend.vivid * (0.45 + 0.55 * part) };
}

function signed(pair, size) {
  if (growth(pair) === 0) return "0";
  return (growth(pair) > 0 ? "+" : "−") + size(Math.abs(growth(pair)));
}

function formatChange(type, pair) {
  return signed(pair, (size) => formatWeight(size, type.unit));
}

/** As a share of `whole`, which is an old weight. */
export function formatChangeShare(pair, whole) {
  return whole > 0 && growth(pair) ? signed(pair, (size) => formatShare(size, whole)) : "";
}

export function formatPair(type, pair) {
  return pair.map((weight) => formatWeight(weight, type.unit)).join(" → ");
}

/** Such as "1.00 s → 1.50 s (+500 ms, +50.0%)". */
export function describeChange(type, pair) {
  if (growth(pair) === 0) return `${formatPair(type, pair)} (no change)`;
  let size = formatChangeShare(pair, pair[0]) || "new";
  if (pair[1] === 0) size = "gone";
  return `${formatPair(type, pair)} (${formatChange(type, pair)}, ${size})`;
}

/** The change in its trend's colour. */
export function changeText(type, pair) {
  const trend = trendOf(type, pair);
  if (trend === STEADY) return element("span", { class: "quiet" }, formatChange(type, pair));
  return element("span", { class: trend === GREW ? "grew" : "shrank" }, formatChange(type, pair));
}

/** For a list of figures. */
export function changeFigure(type, pair) {
  const change = growth(pair)
    ? changeText(type, pair)
    : element("span", { class: "quiet" }, "same");
  return element("span", {}, change, " ", element("small", {}, formatPair(type, pair)));
}

// Numbers and names as people read them.

const SCALES = new Map([
  ["nanoseconds", ["ns", "µs", "ms", "s"]],
  ["bytes", ["B", "kB", "MB", "GB", "TB"]],
]);

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** Rounds as the command's printf does: exactly half goes to the even digit, so 6.25 gives 6.2. */
function fixed(value, decimals) {
  const isHalf = (value * 2 ** (decimals + 1)) % 2 === 1;
  const step = 2 / 10 ** decimals;
  return (isHalf ? Math.round(value / step) * step : value).toFixed(decimals);
}

export function formatCount(value) {
  return whole.format(value);
}

export function plural(count, noun, nouns = `${noun}s`) {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** Counts are exact; times and sizes have three digits. */
export function formatWeight(value, unit) {
  const scales = SCALES.get(unit);
  if (!scales) return unit === "count" ? formatCount(value) : `${formatCount(value)} ${unit}`;
  if (value === 0) return "0";
  // The command's times go by way of seconds, which decides how some halves round.
  let scaled = unit === "nanoseconds" ? value * 1e-9 * 1e9 : value;
  let scale = 0;
  for (; scaled >= 999.5 && scale + 1 < scales.length; scale++) scaled /= 1000;
  if (scaled >= 99.95 || (scale === 0 && Number.isInteger(value)))
    return `${formatCount(fixed(scaled, 0))} ${scales[scale]}`;
  return `${fixed(scaled, scaled >= 9.995 ? 1 : 2)} ${scales[scale]}`;
}

export function formatDuration(nanoseconds) {
  return formatWeight(nanoseconds, "nanoseconds");
}

/** A point in time, with enough digits to tell it from one that is `step` away. */
export function formatMoment(nanoseconds, step) {
  const digits = Math.min(9, Math.max(0, 9 - Math.floor(Math.log10(step))));
  return `${(nanoseconds / 1e9).toFixed(digits)} s`;
}

export function formatRange([from, to]) {
  return [from, to].map((time) => formatMoment(time, (to - from) / 100)).join(" to ");
}

export function formatShare(part, total) {
  const percent = total > 0 ? (100 * part) / total : 0;
  if (percent > 0 && percent < 0.05) return "<0.1%";
  return percent >= 99.95 ? `${formatCount(percent)}%` : `${fixed(percent, 1)}%`;
}

/** Makes a sentence of one of the command's remarks. Those that lack the stop begin with no name. */
export function sentence(text) {
  return text.endsWith(".") ? text : `${text[0].toUpperCase()}${text.slice(1)}.`;
}

export function clipped(text, letters) {
  return text.length > letters ? `${text.slice(0, letters)}…` : text;
}

/** Joins those of the parts that are not false, null, 0 or "". */
export function joinPresent(separator, parts) {
  return parts.filter(Boolean).join(separator);
}

export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

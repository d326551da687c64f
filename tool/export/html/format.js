// Numbers and names as people read them.

const SCALES = new Map([
  [
    "nanoseconds",
    [
      [1e9, "s"],
      [1e6, "ms"],
      [1e3, "µs"],
      [1, "ns"],
    ],
  ],
  [
    "bytes",
    [
      [1e12, "TB"],
      [1e9, "GB"],
      [1e6, "MB"],
      [1e3, "kB"],
      [1, "B"],
    ],
  ],
]);

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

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
  const [size, name] = scales.find(([step]) => value >= step * 0.9995) ?? scales.at(-1);
  const scaled = value / size;
  if (scaled >= 99.95 || (size === 1 && Number.isInteger(scaled)))
    return `${formatCount(scaled)} ${name}`;
  return `${scaled.toFixed(scaled >= 9.995 ? 1 : 2)} ${name}`;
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
  return percent >= 99.95 ? `${formatCount(percent)}%` : `${percent.toFixed(1)}%`;
}

/** One of the command's messages, which does not begin with a name. */
export function sentence(text) {
  return text[0].toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

export function clipped(text, letters) {
  return text.length > letters ? `${text.slice(0, letters)}…` : text;
}

export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

// What the charts of both pages are made of: scales, round numbers to mark on them, labels and lines.

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const lineHeight = 14;

/**
 * Three digits, for where there is no room for more.
 * @param {number} value
 */
function brief(value) {
  const size = Math.abs(value);
  return size >= 1e15 || (size > 0 && size < 0.001) ? Number(value.toPrecision(2)).toExponential() : compact.format(value);
}

/**
 * Hides the dust of arithmetic, such as that of 3 * 0.1.
 * @param {number} value
 */
function dusted(value) {
  return Number(value.toPrecision(14));
}

/**
 * A round number on an axis. It is shortened only if no digit is lost, so that no two read the same.
 * @param {number} value
 */
function tickText(value) {
  return Math.abs(value) >= 10_000 && Number(value.toPrecision(3)) === value ? brief(value) : String(value);
}

/**
 * The least and the greatest of the finite values.
 * @param {number[]} values
 */
function extent(values) {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values.filter(Number.isFinite)) [least, most] = [Math.min(least, value), Math.max(most, value)];
  return [least, most];
}

/**
 * Maps the values from `least` to `most` onto the places from `from` to `to`. A range of one value lies in the middle.
 * @param {number} least
 * @param {number} most
 * @param {number} from
 * @param {number} to
 * @returns {(value: number) => number}
 */
function linear(least, most, from, to) {
  // Halves, since the whole of a range may be more than a number can hold.
  return (value) => from + (to - from) * (most > least ? (value / 2 - least / 2) / (most / 2 - least / 2) : 0.5);
}

/**
 * The least of 1, 2 or 5 times a power of ten that covers a range in `count` steps.
 * @param {number} least
 * @param {number} most
 * @param {number} count
 */
function roundStep(least, most, count) {
  const rough = Math.max(most / count - least / count, Math.abs(most) * 1e-12, 1e-300);
  const power = 10 ** Math.floor(Math.log10(rough));
  return dusted(power * ([1, 2, 5].find((factor) => dusted(factor * power) >= dusted(rough)) ?? 10));
}

/**
 * The round numbers within a range, which cut it into `count` parts at most.
 * @param {number} least
 * @param {number} most
 * @param {number} count
 */
function ticks(least, most, count) {
  const step = roundStep(least, most, count);
  const first = Math.ceil(dusted(least / step));
  const length = Math.floor(dusted(most / step)) - first + 1;
  return most > least && length > 0 ? Array.from({ length }, (_, index) => dusted((first + index) * step)) : [least];
}

/**
 * A little more than a figure takes up in a chart.
 * @param {string} text
 */
function textWidth(text) {
  return 7.5 * text.length + 3;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {"start" | "middle" | "end"} anchor
 * @param {string} text
 */
function label(x, y, anchor, text, kind = "") {
  return svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
}

/**
 * @param {number} x1
 * @param {number} y1
 * @param {number} x2
 * @param {number} y2
 * @param {string} kind
 */
function rule(x1, y1, x2, y2, kind) {
  return svg("line", { x1, y1, x2, y2, class: kind });
}

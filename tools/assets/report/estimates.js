// A study's figures in words.

/**
 * Four digits, or all of the whole part. It takes more if those would show a change of `finest` as none.
 * @param {number} value
 */
function estimate(value, finest = Infinity) {
  if (value === 0 || !Number.isFinite(Number(value))) return String(value);
  const order = Math.floor(Math.log10(Math.abs(value))) + 1;
  const needed = finest > 0 ? order - Math.floor(Math.log10(finest)) : 0;
  return String(Number(value.toPrecision(Math.min(Math.max(4, order, needed), 15))));
}

/**
 * Only what is certain reads as 100%.
 * @param {number} share
 */
function percent(share) {
  const value = dusted(100 * share);
  return `${estimate(value, 100 - value)}%`;
}

/**
 * A mean, or one end of its interval, with enough digits to tell it from the others.
 * @param {Measure} measure
 * @param {Result} result
 * @param {"mean" | "low" | "high"} which
 */
function meanText(measure, result, which = "mean") {
  return measure.flag ? percent(result[which]) : estimate(result[which], (result.high - result.low) / 2);
}

/**
 * @param {Measure} measure
 * @param {Result} result
 */
function intervalText(measure, result) {
  return `${meanText(measure, result, "low")} to ${meanText(measure, result, "high")}`;
}

/**
 * A round number on a measure's axis.
 * @param {Measure} measure
 * @param {number} value
 */
function measureTick(measure, value) {
  return measure.flag ? `${dusted(100 * value)}%` : tickText(value);
}

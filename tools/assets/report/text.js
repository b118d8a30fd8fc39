// Figures and times in words.

/**
 * At least six digits and three decimals, and more if those would make a whole number of one that is not.
 * @param {Figure} value
 */
function figure(value) {
  const number = Number(value);
  if (Number.isInteger(number) || !Number.isFinite(number)) return String(number);
  const short = Number(Math.abs(number) < 1000 ? number.toPrecision(6) : number.toFixed(3));
  // Twelve digits, as in a trace, are few enough to hide the dust of sums such as 0.1 + 0.2.
  return String(Number.isInteger(short) ? Number(number.toPrecision(12)) : short);
}

/**
 * @param {number | string} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

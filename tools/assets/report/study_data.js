// What `rondel simulate` puts in a study's page, which is what its `--json` prints. The other scripts of the page share
// one scope with this, in the order of src/report/page.cpp.

/**
 * @typedef {{name: string, expression: string, flag: boolean}} Measure
 * @typedef {{path: string, values: unknown[]}} Sweep Its values are numbers, flags, text or lists.
 *
 * @typedef {object} Result What one measure came to in one row. A flag counts as 0 or 1.
 * @property {number} mean
 * @property {number} low With `high`, the 95% interval of the mean. Both are the mean in an exact study.
 * @property {number} high
 * @property {Record<string, number>} percentiles From "p5" to "p95".
 * @property {{value: number, probability: number}[]} [outcomes] In an exact study, in order of value.
 * @property {[value: number, count: number][]} [counts] In any other, unless it has too many rows.
 *
 * @typedef {object} Row
 * @property {number} runs In an exact study, the ways in which the dice can fall.
 * @property {Record<string, Result>} measures Empty if there was no run, as in a shard that got none.
 *
 * @typedef {object} StudyData
 * @property {{scenario: string, doc: string, set: string[], sweeps: Sweep[], measures: Measure[]}} study
 * @property {number} runs
 * @property {Row["measures"]} [measures] If there is no sweep.
 * @property {Row[]} [rows] If there is one. The last sweep changes fastest.
 * @property {boolean} exact
 * @property {string} seed
 * @property {{number: number, of: number}} shard
 */

/** @returns {StudyData} */
function readStudy() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}

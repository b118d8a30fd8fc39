// What the command puts in the page. The other scripts share one scope with this, in the order of src/report/page.cpp.

/**
 * @typedef {number | "Infinity" | "-Infinity" | "NaN"} Figure JSON has no numbers for these three.
 *
 * @typedef {object} Line One line of a trace.
 * @property {"dispatch" | "handler" | "resumed" | "skipped" | "note"} kind "resumed" is a handler
 *   that changes the amount after a nested dispatch has returned to it.
 * @property {number} depth
 * @property {string} [name] A keyword or a component.
 * @property {string} [target]
 * @property {number} [priority]
 * @property {[before: Figure, after: Figure]} [amount] A handler's own change to it, up to its first nested dispatch.
 * @property {Figure} [dealt] By the end of a dispatch.
 * @property {string} [stoppedBy] The component that stopped a dispatch.
 * @property {string[]} [notes] A dispatch's values, or a handler's changes.
 * @property {string[]} [why] A rule's statements, with their values.
 * @property {boolean} [stops]
 * @property {string} [text]
 * @property {string} [origin]
 *
 * @typedef {object} Cell
 * @property {number | null} attacks
 * @property {number | null} seconds
 * @property {{attacks: string, seconds: string}} [shown] As `rondel matrix` prints them. Missing if no run ends in a kill.
 * @property {boolean} [dice]
 * @property {number} [runs]
 * @property {number} [kills]
 * @property {number} [attackerDeaths]
 * @property {Line[]} [trace]
 *
 * @typedef {{files: string[], attackers: string[], defenders: string[], cells: Cell[], error?: string}} Matrix
 *
 * @typedef {{number: number, played: number, dt: number}} Round See src/report/round.hpp.
 * @typedef {[step: number, played: number, dt: number, value: Figure | null]} Point See src/report/curve.hpp.
 * @typedef {{name: string, points: Point[]}} Series
 *
 * @typedef {object} Unit
 * @property {string} name
 * @property {Point[]} health Empty if it never has any, as `shield` is.
 * @property {Point[]} shield
 * @property {Series[]} fields The other number fields that the scenario names, such as "Mana.value".
 * @property {Series[]} effects By prefab. A value is the number of stacks, or null while the effect does not hold.
 * @property {boolean} destroyed
 *
 * @typedef {{round: Round, line: number, from: number, to: number}} Occasion With the world's time before and after it.
 * @typedef {Occasion & {trace: Line[]}} Hit
 * @typedef {Occasion & {action: "restore" | "load"}} Jump
 *
 * @typedef {object} Problem A failed expectation, or the error that ended the run.
 * @property {string} message
 * @property {string} explanation As `rondel run` prints it.
 * @property {Round} found The last round before it showed.
 * @property {Round} cause The round that last changed the value, or that threw. Its number is 0 if there is none.
 * @property {string} [subject] The entity that an expectation is about.
 * @property {boolean} [threw]
 *
 * @typedef {object} Scenario
 * @property {string} file
 * @property {string} doc
 * @property {Problem[]} problems
 * @property {number} problemsLeftOut
 * @property {Round} last
 * @property {number} time The world's, at the end.
 * @property {Jump[]} jumps
 * @property {Unit[]} units
 * @property {boolean} unitsCut Whether units are left out, or some fields or effects of one.
 * @property {Hit[]} hits
 * @property {boolean} hitsCut
 *
 * @typedef {{paths: string[], matrices: Matrix[], whyNoMatrix: string, scenarios: Scenario[]}} ReportData
 */

/** @returns {ReportData} */
function readData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}

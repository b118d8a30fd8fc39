// What the command puts in the page. The other scripts share one scope with this, in the order of src/report/page.cpp.

/**
 * @typedef {object} Line One line of a trace.
 * @property {"dispatch" | "handler" | "skipped" | "note"} kind
 * @property {number} depth
 * @property {string} [name] A keyword or a component.
 * @property {string} [target]
 * @property {number} [priority]
 * @property {number} [amount] As a dispatch began, or as a handler left it if it changed it.
 * @property {number} [dealt] What a handler added to the damage dealt.
 * @property {string[]} [notes] A dispatch's values, or a handler's changes.
 * @property {boolean} [stops]
 * @property {string} [text]
 * @property {string} [origin]
 *
 * @typedef {object} Cell
 * @property {number | null} attacks
 * @property {number | null} seconds
 * @property {boolean} [dice]
 * @property {number} [runs]
 * @property {number} [kills]
 * @property {number} [attackerDeaths]
 * @property {Line[]} [trace]
 *
 * @typedef {{attackers: string[], defenders: string[], cells: Cell[]}} Matrix
 * @typedef {[step: number, time: number, health: number, shield: number]} Point
 * @typedef {{name: string, hasShield: boolean, points: Point[]}} Unit
 * @typedef {{moment: number, time: number, line: number, trace: Line[]}} Hit
 *
 * @typedef {object} Scenario
 * @property {string} file
 * @property {string} doc
 * @property {string[]} problems
 * @property {Unit[]} units
 * @property {boolean} unitsCut
 * @property {Hit[]} hits
 * @property {boolean} hitsCut
 *
 * @typedef {{paths: string[], matrix: Matrix | null, scenarios: Scenario[]}} ReportData
 */

/** @returns {ReportData} */
function readData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}

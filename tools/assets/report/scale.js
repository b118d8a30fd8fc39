// The axis that all charts of a scenario share.

/** Where it begins and ends, in a chart that is `width` wide. */
const plot = { left: 46, right: 350, width: 360 };

/** What a scenario's charts run along: its steps, or its seconds as they were played, which a restore does not take back. */
class Scale {
  /**
   * @param {Scenario} scenario
   * @param {boolean} byTime
   */
  constructor(scenario, byTime) {
    this.scenario = scenario;
    this.byTime = byTime;
  }

  /**
   * @param {number} step
   * @param {number} played
   */
  x(step, played) {
    const { last } = this.scenario;
    return plot.left + (plot.right - plot.left) * (this.byTime ? played / last.played : step / last.number);
  }

  /**
   * Where a round begins and ends.
   * @param {Round} round
   */
  span({ number, played, dt }) {
    return [this.x(number - 1, played - dt), this.x(number, played)];
  }

  /** The labels of the two ends. Once a restore or a load has set the time, the axis counts the seconds that were played. */
  ends() {
    const { last } = this.scenario;
    return ["0", this.byTime ? `${figure(last.played)} s${this.isClock() ? "" : " played"}` : `step ${last.number}`];
  }

  /** Whether the axis reads as the world's time, which it does not once a restore or a load has set that. */
  isClock() {
    return this.byTime && this.scenario.jumps.length === 0;
  }

  /**
   * The labels under a chart: its ends, and the round times or steps that have room between them.
   * @param {number} y
   */
  labels(y) {
    const [start, end] = this.ends();
    const { last } = this.scenario;
    const marks = this.byTime ? ticks(0, last.played, 6) : ticks(0, last.number, 6).filter(Number.isInteger);
    const between = marks.flatMap((mark) => {
      const [x, text] = [this.x(mark, mark), tickText(mark)];
      const fits = mark > 0 && x + textWidth(text) / 2 < plot.right - textWidth(end);
      return fits ? [rule(x, y - 15, x, y - 11, "tick"), label(x, y, "middle", text, "between")] : [];
    });
    return [label(plot.left, y, "start", start, "start"), label(plot.right, y, "end", end, "end"), ...between];
  }

  /**
   * The marks that run through each of a unit's charts: where the time jumps, and the round of the chosen event.
   * @param {Round | undefined} round
   * @param {number} top
   * @param {number} bottom
   */
  marks(round, top, bottom) {
    const jumps = this.places(this.scenario.jumps.map((jump) => jump.round)).map((x) => rule(x, top, x, bottom, "jump"));
    if (!round) return jumps;
    const [left, right] = this.span(round);
    return [...jumps, svg("path", { class: "cursor", d: `M${left},${top}V${bottom}H${right}V${top}Z` })];
  }

  /**
   * The signs of the jumps and the failures, for above a unit's first chart.
   * @param {number} y
   */
  signs(y) {
    const { jumps, problems } = this.scenario;
    return [
      ...this.places(jumps.map((jump) => jump.round)).map((x) => label(x, y, "middle", "↺")),
      ...this.places(problems.map((problem) => problem.found)).map((x) => label(x, y, "start", "✗", "failure")),
    ];
  }

  /**
   * Where some rounds end, with each place once.
   * @param {Round[]} rounds
   */
  places(rounds) {
    return [...new Set(rounds.map((round) => this.span(round)[1]))];
  }
}

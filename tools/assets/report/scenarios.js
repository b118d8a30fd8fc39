// A scenario: its failures, its charts, and its events.

class ScenarioView {
  /**
   * @param {Scenario} scenario
   * @param {string} id
   */
  constructor(scenario, id) {
    this.scenario = scenario;
    this.fight = new Fight(scenario.fight);
    // Time would hide what happens at one instant, or within one update.
    const curves = scenario.units.flatMap((unit) => [unit.health, unit.shield, ...unit.fields.map(({ points }) => points)]);
    /** @param {Point[]} points */
    const areApart = (points) => points.every(([, played], index) => index < 3 || played > points[index - 3][1]);
    this.byTime = scenario.last.played > 0 && curves.every(areApart);
    /** @type {Round | undefined} That of the chosen event. */
    this.round = undefined;
    this.key = html("p", { class: "quiet" });
    this.charts = html("div", { class: "charts" });
    this.events = new EventBrowser(id, (row) => this.when(row), (row) => this.mark(row));
    const blamed = scenario.problems.flatMap(({ row }) => row ?? []);
    this.events.tree.blamed = blamed.map((row) => this.fight.eventOf(row));
    this.events.show(this.fight);
    const first = blamed[0] ?? this.events.tree.listed()[0];
    if (first === undefined) this.drawCharts();
    else this.events.goTo(first, false);
    this.node = html(
      "div",
      {},
      scenario.doc ? html("p", {}, scenario.doc) : "",
      ...scenario.problems.map((problem) => problemNote(problem, this.fight, (row) => this.events.goTo(row))),
      scenario.problemsLeftOut > 0 ? html("p", { class: "bad" }, `And ${counted(scenario.problemsLeftOut, "more failure")}.`) : "",
      scenario.last.played > 0 ? html("div", { class: "controls" }, this.scaleChooser()) : "",
      this.charts,
      this.key,
      scenario.unitsCut ? html("p", { class: "quiet" }, "There are too many units, fields or effects to chart, and the later ones are left out.") : "",
      this.fight.count > 0 ? this.events.node : "",
      scenario.fightCut ? html("p", { class: "quiet" }, "The scenario is long, and its later events are left out.") : "",
    );
  }

  /** @param {number} row */
  occasionOf(row) {
    const { occasions } = this.scenario;
    let [low, high] = [0, occasions.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      [low, high] = occasions[middle][0] <= row ? [middle, high] : [low, middle];
    }
    return occasions[low];
  }

  /** @param {number} row */
  when(row) {
    return `line ${this.occasionOf(row)[1]}, at ${figure(this.fight.row(row).time)}\u00a0s`;
  }

  /** @param {number} row */
  mark(row) {
    const [, , number, played, dt] = this.occasionOf(row);
    this.round = { number, played, dt };
    this.drawCharts();
  }

  scaleChooser() {
    const choices = this.byTime ? ["time", "steps"] : ["steps", "time"];
    return chooser("Along", choices, (index) => {
      this.byTime = choices[index] === "time";
      this.drawCharts();
    });
  }

  drawCharts() {
    const scale = new Scale(this.scenario, this.byTime);
    this.charts.replaceChildren(...this.scenario.units.map((unit) => chart(unit, scale, this.round, (field, point) => this.explain(unit, field, point))));
    this.key.textContent = chartKey(this.scenario, this.charts);
  }

  /**
   * Shows what gave a field its value at a point of its curve.
   * @param {Unit} unit
   * @param {string} field
   * @param {Point} point
   */
  explain(unit, field, [step, , , value]) {
    const { fight } = this;
    const round = Math.ceil(step);
    const writes = fight.writesTo(unit.unit, field).filter((write) => this.occasionOf(fight.ofWrite(write, writeColumns.row))[2] === round);
    const fitting = writes.filter((write) => Number(fight.words[fight.ofWrite(write, writeColumns.after)]) === Number(value));
    // A value may come twice in a round, whose changes are spread over it in their order.
    const write = fitting[Math.ceil((step - round + 1) * fitting.length) - 1] ?? writes.at(-1);
    const row = write !== undefined ? fight.ofWrite(write, writeColumns.row) : this.scenario.occasions.find((one) => one[2] === round)?.[0];
    if (row !== undefined) this.events.goTo(row);
  }
}

/**
 * @param {Scenario} scenario
 * @param {string} id
 * @param {boolean} open
 */
function scenarioCard(scenario, id, open) {
  const verdict = scenario.problems.length > 0 ? html("span", { class: "bad" }, "✗ fails") : html("span", { class: "quiet" }, "✓ passes");
  const card = html("details", { id, class: "card" }, html("summary", {}, html("strong", {}, scenario.file), " ", verdict));
  card.addEventListener("toggle", () => card.open && openCard(card, scenario));
  if (open) openCard(card, scenario);
  return card;
}

/**
 * A card is filled in when it is first opened, so that a page of many scenarios loads quickly.
 * @param {HTMLDetailsElement} card
 * @param {Scenario} scenario
 */
function openCard(card, scenario) {
  card.open = true;
  if (card.children.length === 1) card.append(new ScenarioView(scenario, card.id).node);
}

// A scenario: its charts, its hits, and the waterfall of the chosen one.

class ScenarioView {
  /** @param {Scenario} scenario */
  constructor(scenario) {
    this.scenario = scenario;
    const ends = scenario.units.map((unit) => unit.points[unit.points.length - 1]);
    this.steps = Math.max(0, ...ends.map((point) => point[0]));
    this.seconds = Math.max(0, ...ends.map((point) => point[1]));
    // Time would hide what happens at one instant, and a restore takes it back.
    const times = scenario.hits.map((hit) => hit.time);
    this.byTime = this.seconds > 0 && times.every((time, index) => index < 2 || time > times[index - 2]) &&
      scenario.units.every((unit) => unit.points.every((point, index) => index === 0 || point[1] >= unit.points[index - 1][1]));
    /** @type {Hit | undefined} */
    this.chosen = scenario.hits[0];
    this.charts = html("div", { class: "charts" });
    this.list = html("div");
    this.detail = html("div", { "aria-live": "polite" });
    this.pager = new Pager("hits", 200, () => this.drawList());
    this.node = html(
      "div",
      {},
      scenario.doc ? html("p", {}, scenario.doc) : "",
      ...scenario.problems.slice(0, 100).map((problem) => html("p", { class: "bad" }, problem)),
      this.seconds > 0 ? html("div", { class: "controls" }, this.scaleChooser()) : "",
      this.charts,
      scenario.unitsCut ? html("p", { class: "quiet" }, `Only the first ${scenario.units.length} units have a chart.`) : "",
      this.chosen ? html("div", { class: "hits" }, html("div", {}, this.list, this.pager.node), this.detail) : "",
      scenario.hitsCut ? html("p", { class: "quiet" }, "The scenario is long, and its later hits are left out.") : "",
    );
    this.drawList();
    this.drawChosen();
  }

  scaleChooser() {
    return chooser("Along", this.byTime ? ["time", "steps"] : ["steps", "time"], (choice) => {
      this.byTime = choice === "time";
      this.drawChosen();
    });
  }

  drawChosen() {
    const scale = { byTime: this.byTime, end: this.byTime ? this.seconds : this.steps };
    this.charts.replaceChildren(...this.scenario.units.map((unit) => chart(unit, scale, this.chosen)));
    if (this.chosen) this.detail.replaceChildren(waterfall(this.chosen.trace));
  }

  drawList() {
    const items = this.pager.page(this.scenario.hits).map((hit) => html("li", {}, this.hitButton(hit)));
    const list = html("ol", { "aria-label": "Hits and other events" }, ...items);
    rove(list, 1);
    this.list.replaceChildren(list);
  }

  /** @param {Hit} hit */
  hitButton(hit) {
    const [event] = hit.trace;
    const own = hit.trace.filter((line) => line.depth === 1 && line.kind === "handler");
    const dealt = own.reduce((sum, line) => sum + (line.dealt ?? 0), 0);
    const stopper = own.find((line) => line.stops);
    const facts = [
      `line ${hit.line}, at ${brief(hit.time, 4)} s`,
      ...(event.notes?.length ? [event.notes.join(", ")] : []),
      ...(dealt !== 0 ? [`dealt\u00a0${brief(dealt)}`] : []),
      ...(stopper ? [`stopped by ${stopper.name}`] : []),
    ];
    const choose = () => {
      this.chosen = hit;
      press(this.list, node);
      this.drawChosen();
    };
    const node = button({ "aria-pressed": hit === this.chosen }, choose, titleOf(event), html("small", {}, facts.join(" · ")));
    return node;
  }
}

/**
 * It is filled in when it is first opened.
 * @param {Scenario} scenario
 * @param {boolean} open
 */
function scenarioCard(scenario, open) {
  const verdict = scenario.problems.length > 0 ? html("span", { class: "bad" }, "✗ fails") : html("span", { class: "quiet" }, "✓ passes");
  const card = html("details", { class: "card" }, html("summary", {}, html("strong", {}, scenario.file), " ", verdict));
  const fill = () => {
    if (card.open && card.children.length === 1) card.append(new ScenarioView(scenario).node);
  };
  card.addEventListener("toggle", fill);
  card.open = open;
  fill();
  return card;
}

// A scenario: its charts, its hits, and the waterfall of the chosen one.

class ScenarioView {
  /** @param {Scenario} scenario */
  constructor(scenario) {
    this.scenario = scenario;
    // Time would hide what happens at one instant, or within one update.
    const instants = scenario.hits.filter((hit) => hit.round.dt === 0).map((hit) => hit.round.played);
    const updates = scenario.units.map((unit) => unit.health.filter(([, , dt]) => dt > 0).map(([, played]) => played));
    const changes = scenario.units.flatMap((unit) => unit.fields.map(({ points }) => points.map(([, played]) => played)));
    /** @param {number[]} times */
    const areApart = (times) => times.every((time, index) => index < 2 || time > times[index - 2]);
    this.byTime = scenario.last.played > 0 && [instants, ...updates, ...changes].every(areApart);
    this.causes = scenario.problems.map((problem) => hitBehind(problem, scenario.hits));
    /** @type {Hit | undefined} */
    this.chosen = this.causes[0] ?? scenario.hits[0];
    this.key = html("p", { class: "quiet" });
    this.charts = html("div", { class: "charts" });
    this.list = html("div");
    this.detail = html("div", { "aria-live": "polite" });
    this.pager = new Pager("hits", 200, () => this.drawList());
    if (this.chosen) this.pager.turnTo(scenario.hits.indexOf(this.chosen));
    this.node = html(
      "div",
      {},
      scenario.doc ? html("p", {}, scenario.doc) : "",
      ...scenario.problems.map((problem, index) => problemNote(problem, this.causes[index], (hit) => this.goTo(hit))),
      scenario.problemsLeftOut > 0 ? html("p", { class: "bad" }, `And ${counted(scenario.problemsLeftOut, "more failure")}.`) : "",
      scenario.last.played > 0 ? html("div", { class: "controls" }, this.scaleChooser()) : "",
      this.charts,
      this.key,
      scenario.unitsCut ? html("p", { class: "quiet" }, "There are too many units, fields or effects to chart, and the later ones are left out.") : "",
      this.chosen ? html("div", { class: "hits" }, html("div", {}, this.list, this.pager.node), this.detail) : "",
      scenario.hitsCut ? html("p", { class: "quiet" }, "The scenario is long, and its later hits are left out.") : "",
    );
    this.drawList();
    this.drawChosen();
  }

  scaleChooser() {
    const choices = this.byTime ? ["time", "steps"] : ["steps", "time"];
    return chooser("Along", choices, (index) => {
      this.byTime = choices[index] === "time";
      this.drawChosen();
    });
  }

  drawChosen() {
    const scale = new Scale(this.scenario, this.byTime);
    this.charts.replaceChildren(...this.scenario.units.map((unit) => chart(unit, scale, this.chosen)));
    this.key.textContent = chartKey(this.scenario, this.charts);
    if (this.chosen) this.detail.replaceChildren(html("h3", {}, `Line ${this.chosen.line}, ${when(this.chosen)}`), waterfall(this.chosen.trace));
  }

  /**
   * Chooses a hit from outside the list, on whichever of its pages it is.
   * @param {Hit} hit
   */
  goTo(hit) {
    const index = this.scenario.hits.indexOf(hit);
    this.chosen = hit;
    this.pager.turnTo(index);
    this.drawList();
    this.drawChosen();
    this.list.querySelectorAll("button")[index - this.pager.first].focus();
    reveal(this.detail);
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
    const facts = [
      `line ${hit.line}, ${when(hit)}`,
      ...(event.notes?.length ? [event.notes.join(", ")] : []),
      ...(event.dealt ? [`dealt\u00a0${figure(event.dealt)}`] : []),
      ...(event.stoppedBy ? [`stopped by ${event.stoppedBy}`] : []),
    ];
    const choose = () => {
      this.chosen = hit;
      press(this.list, node);
      this.drawChosen();
      reveal(this.detail);
    };
    const blame = this.causes.includes(hit) ? html("span", { class: "bad" }, " ✗ tied to a failure") : "";
    const node = button({ "aria-pressed": hit === this.chosen }, choose, titleOf(event), blame, html("small", {}, facts.join(" · ")));
    return node;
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
  if (card.children.length === 1) card.append(new ScenarioView(scenario).node);
}

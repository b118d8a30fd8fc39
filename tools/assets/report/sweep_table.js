// All rows of a study as figures, a page at a time.

class SweepTable {
  /**
   * @param {Measure[]} measures
   * @param {Sweeps} sweeps
   * @param {boolean} exact
   */
  constructor(measures, sweeps, exact) {
    this.measures = measures;
    this.sweeps = sweeps;
    this.exact = exact;
    this.pager = new Pager("rows", 100, () => this.draw());
    this.frame = html("div", { class: "scroll" });
    this.node = html("section", { id: "rows" }, html("h2", {}, "All rows"), html("div", { class: "controls" }, this.pager.node), this.frame);
    sweeps.watch(() => this.showChosen());
  }

  /** Draws anew only for another page, so that the focus stays where it is. */
  showChosen() {
    const index = this.sweeps.indexOf(this.sweeps.chosen);
    const chosen = this.frame.querySelectorAll("button")[index - this.pager.first];
    if (chosen) return press(this.frame, chosen);
    this.pager.turnTo(index);
    this.draw();
  }

  draw() {
    const { measures, sweeps, exact } = this;
    const headings = [
      ...sweeps.axes.map(({ path }) => path),
      ...measures.flatMap(({ name }) => (exact ? [name] : [name, "95% interval"])),
      ...(exact ? ["Ways for the dice to fall"] : []),
    ];
    const head = html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, html("span", {}, ...wrappable(text)))));
    const body = this.pager.page(sweeps.places).map((place) => this.line(place));
    const table = html("table", { class: "figures", "aria-label": "All rows" }, html("thead", {}, head), html("tbody", {}, ...body));
    rove(table, 1);
    this.frame.replaceChildren(table);
  }

  /** @param {Place} place */
  line(place) {
    const { measures, sweeps, exact } = this;
    const row = sweeps.row(place);
    const [first, ...others] = sweeps.axes.map(({ names }, axis) => names[place[axis]]);
    const state = { "aria-pressed": sweeps.indexOf(place) === sweeps.indexOf(sweeps.chosen), "aria-label": sweeps.describe(place) };
    const figures = measures.flatMap((measure) => {
      const result = row.measures[measure.name];
      const mean = html("td", {}, meanText(measure, result));
      return exact ? [mean] : [mean, html("td", { class: "quiet" }, intervalText(measure, result))];
    });
    return html(
      "tr",
      {},
      ...[button(state, () => sweeps.choose(place), first), ...others].map((value) => html("th", { scope: "row" }, value)),
      ...figures,
      exact ? html("td", { class: "quiet" }, String(row.runs)) : "",
    );
  }
}

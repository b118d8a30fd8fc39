// A record with its search, its tree, and the waterfall of the chosen event.

class EventBrowser {
  /**
   * @param {string} id Under which its search is remembered.
   * @param {(row: number) => string} when
   * @param {(row: number) => void} onChoice
   */
  constructor(id, when, onChoice) {
    this.when = when;
    this.onChoice = onChoice;
    this.tree = new EventTree((row) => this.showDetail(row, true), when);
    this.text = remembered(`${id} search`, html("input", { type: "search", placeholder: "any text" }));
    this.unit = remembered(`${id} unit`, html("input", { type: "search", placeholder: "any", list: `${id}-units` }));
    this.names = html("datalist", { id: `${id}-units` });
    for (const input of [this.text, this.unit]) input.addEventListener("input", () => this.narrow());
    this.controls = html("div", { class: "controls" }, html("label", {}, "Search events ", this.text), html("label", {}, "Of unit ", this.unit), this.names);
    this.detail = html("div", { "aria-live": "polite" });
    this.node = html("div", {}, this.controls, html("div", { class: "hits" }, this.tree.node, this.detail));
  }

  /** @param {Fight} fight */
  show(fight) {
    const mostOffered = 300;
    this.tree.fight = fight;
    this.tree.chosen = -1;
    this.detail.replaceChildren();
    const units = [...fight.units.entries()].slice(1).sort(([, [a]], [, [b]]) => Number(a.includes("#")) - Number(b.includes("#")));
    const options = units.slice(0, mostOffered).map(([, [name, prefab]]) => html("option", { value: name }, prefab));
    if (document.activeElement !== this.unit) this.names.replaceChildren(...options);
    this.narrow();
  }

  narrow() {
    const { fight } = this.tree;
    const name = this.unit.value.trim();
    const unit = name === "" ? 0 : fight.units.findIndex(([own]) => own === name);
    this.tree.show(fight, unit !== 0 || this.text.value.trim() !== "" ? fight.search(this.text.value, unit) : undefined);
    if (this.tree.chosen >= 0 && this.tree.isListed(this.tree.chosen)) this.tree.turnTo(this.tree.chosen);
    this.tree.draw();
  }

  /**
   * Shows a row, wherever it is.
   * @param {number} row
   * @param {boolean} [moves] Whether the focus and the window go there.
   */
  goTo(row, moves = true) {
    const event = this.tree.fight.eventOf(row);
    if (moves && this.tree.found && !this.tree.found[event]) {
      for (const input of [this.text, this.unit]) setInput(input, "");
    }
    this.tree.turnTo(event);
    this.tree.draw(moves ? event : undefined);
    this.showDetail(row, moves);
  }

  /**
   * @param {number} row
   * @param {boolean} moves
   */
  showDetail(row, moves) {
    const { fight } = this.tree;
    const event = fight.eventOf(row);
    const title = fight.kind(event) === "dispatch" ? `${titleOf(fight, event)}, ` : "";
    this.detail.replaceChildren(html("h3", {}, title + this.when(event)), eventDetail(fight, row, (other) => this.goTo(other)));
    this.onChoice(row);
    if (!moves) return;
    reveal(this.detail);
    this.detail.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }
}

// The inspector's page, which asks a running game for its state a few times a second.

const liveInterval = 300;

class LivePage {
  /** @param {string[]} passOver */
  constructor(passOver) {
    /** @type {Set<string>} The entities that are unfolded. */
    this.open = new Set();
    this.chosen = "";
    this.allowsEdits = false;
    this.isPaused = false;
    /** Whether it keeps to the latest events, which it does until one is chosen. */
    this.follows = true;
    /** @type {Map<HTMLElement, string>} What each part was last drawn from. */
    this.drawn = new Map();
    this.isPointerDown = false;
    this.requests = 0;
    addEventListener("pointerdown", () => (this.isPointerDown = true));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(() => (this.isPointerDown = false)));

    this.fault = html("p", { class: "bad", role: "alert" });
    this.pause = button({ id: "pause" }, () => this.send(this.isPaused ? "play" : "pause"), "Pause");
    this.find = remembered("entities", html("input", { type: "search", placeholder: "name or prefab" }));
    this.passOver = remembered("pass over", html("input", { value: passOver.join(", ") }));
    this.pager = new Pager("entities", 200, () => this.refresh());
    this.find.addEventListener("input", () => this.refresh());
    this.tree = html("div");
    this.detail = html("div", { id: "chosen" });
    this.latest = button({ id: "latest", hidden: "" }, () => this.follow(true), "Back to the latest");
    /** @type {EventBrowser} */
    this.events = new EventBrowser("live", (row) => `at ${figure(this.events.tree.fight.row(row).time)}\u00a0s`, () => this.follow(false));
    this.events.tree.fewRows = Infinity;
    this.events.controls.append(html("label", {}, "Pass over ", this.passOver), this.latest);
    const save = html("a", { id: "save", href: "save", download: "world.save.json" }, "Download as a save");
    this.node = html(
      "div",
      { class: "live" },
      html("div", { class: "controls" }, this.pause, button({ id: "step" }, () => this.send("step"), "Step"), save),
      this.fault,
      html(
        "section",
        { id: "entities", class: "card" },
        html("div", { class: "controls" }, html("h2", {}, "Entities"), html("label", {}, "Find ", this.find)),
        html("div", { class: "hits" }, html("div", {}, this.tree, this.pager.node), this.detail),
      ),
      html("section", { id: "events", class: "card" }, html("h2", {}, "Latest events"), this.events.node),
    );
  }

  async run() {
    for (;;) {
      await this.refresh();
      await new Promise((resolve) => setTimeout(resolve, liveInterval));
    }
  }

  /**
   * Gives the answer, or shows why there is none.
   * @param {string} method
   * @param {string} route
   * @param {Record<string, string>} query
   */
  async ask(method, route, query) {
    const response = await fetch(`${route}?${new URLSearchParams(query)}`, { method }).catch(() => undefined);
    if (response?.ok) return response;
    this.fault.textContent = response ? await response.text() : "The game has ended, or cannot be reached.";
    this.fault.dataset.route = route;
  }

  /**
   * Returns whether the game has done it.
   * @param {string} route
   * @param {Record<string, string>} [query]
   */
  async send(route, query = {}) {
    this.fault.textContent = "";
    const isDone = (await this.ask("POST", route, query)) !== undefined;
    this.refresh();
    return isDone;
  }

  /** @param {boolean} [withEvents] */
  async refresh(withEvents = this.follows) {
    const query = { entity: this.chosen, open: [...this.open].join(), find: this.find.value.trim(), first: String(Math.max(this.pager.first, 0)) };
    const request = ++this.requests;
    const response = await this.ask("GET", "state", { ...query, passOver: this.passOver.value.split(/[\s,]+/).join(), ...(withEvents ? { events: "" } : {}) });
    /** @type {LiveState | undefined} */
    const state = await response?.json();
    if (state && this.fault.dataset.route === "state") this.fault.textContent = "";
    // A button that is replaced while it is held down gets no click.
    if (state && request === this.requests && !this.isPointerDown) this.draw(state);
    return state;
  }

  /** @param {LiveState} state */
  draw({ time, size, paused, allowEdits, entities, chosen, fight }) {
    [this.isPaused, this.allowsEdits] = [paused, allowEdits];
    this.pause.textContent = paused ? "Play" : "Pause";
    const summary = document.getElementById("summary");
    if (summary) summary.textContent = `${time.toFixed(3)} s, ${size} ${size === 1 ? "entity" : "entities"}${paused ? ", paused" : ""}`;
    this.pager.page(Array(entities.count));
    this.redraw(this.tree, [entities.rows, this.chosen, [...this.open]], () => entityTree(entities.rows, this));
    const none = this.chosen ? "That entity is gone." : "Choose an entity.";
    if (!this.detail.querySelector("input:focus"))
      this.redraw(this.detail, [chosen, none], () => (chosen ? entityDetail(chosen, this) : html("p", { class: "quiet" }, none)));
    const isRead = this.events.tree.node.contains(document.activeElement);
    if (fight && this.follows && !isRead && this.isNew(this.events.node, fight)) this.showLatest(new Fight(fight));
  }

  /**
   * @param {HTMLElement} part
   * @param {unknown} source
   */
  isNew(part, source) {
    const text = JSON.stringify(source);
    return this.drawn.get(part) !== text && Boolean(this.drawn.set(part, text));
  }

  /**
   * Keeps the focus and the scrolling.
   * @param {HTMLElement} part
   * @param {unknown} source
   * @param {() => HTMLElement} make
   */
  redraw(part, source, make) {
    if (!this.isNew(part, source)) return;
    const focused = part.contains(document.activeElement) ? document.activeElement?.id : "";
    const scrolled = part.firstElementChild?.scrollTop ?? 0;
    const node = make();
    part.replaceChildren(node);
    node.scrollTop = scrolled;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  /** @param {Fight} fight */
  showLatest(fight) {
    const { tree } = this.events;
    this.events.show(fight);
    tree.pager.first = Infinity;
    tree.draw();
    tree.list.firstElementChild?.scrollTo(0, Number.MAX_SAFE_INTEGER);
  }

  /** @param {boolean} follows */
  follow(follows) {
    this.follows = follows;
    this.latest.hidden = follows;
    this.drawn.delete(this.events.node);
  }

  /** @param {string} id */
  choose(id) {
    this.chosen = id;
    this.refresh();
  }

  /** @param {string} id */
  toggle(id) {
    if (!this.open.delete(id)) this.open.add(id);
    this.refresh();
  }

  /**
   * Shows the latest write to a field.
   * @param {string} id
   * @param {string} field
   */
  async explain(id, field) {
    const data = (await this.refresh(true))?.fight;
    if (!data) return;
    const fight = new Fight(data);
    const rows = fight.writesTo(fight.units.findIndex((unit) => unit[2] === id), field).map((write) => fight.ofWrite(write, writeColumns.row));
    const row = rows.filter((one) => !fight.row(one).rolledBack).at(-1);
    this.fault.textContent = row === undefined ? `None of the latest events has set ${field}.` : "";
    this.fault.dataset.route = "";
    if (row === undefined) return;
    this.events.show(fight);
    this.events.goTo(row);
  }
}

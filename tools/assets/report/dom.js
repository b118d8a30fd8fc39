// Small tools for building the page. Text only ever becomes a text node or an attribute's value, so none is markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {(Node | string)[]} children
 */
function button(attributes, action, ...children) {
  const node = html("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", action);
  return node;
}

/**
 * @param {string} label
 * @param {string[]} choices
 * @param {(index: number) => void} action
 */
function chooser(label, choices, action) {
  const select = html("select", {}, ...choices.map((choice) => html("option", {}, choice)));
  select.addEventListener("change", () => action(select.selectedIndex));
  return html("label", {}, label + " ", select);
}

/**
 * Keeps what is typed in an input through a reload.
 * @param {string} key
 * @param {HTMLInputElement} input
 */
function remembered(key, input) {
  input.value = history.state?.[key] ?? input.value;
  input.addEventListener("input", () => history.replaceState({ ...history.state, [key]: input.value }, ""));
  return input;
}

/**
 * As if it had been typed.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function setInput(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input"));
}

/**
 * A name that may wrap between its words, as in sc2:siege_tank or spikedArmor.
 * @param {string} name
 */
function wrappable(name) {
  return name.split(/(?<=[:_./-])|(?<=[a-z])(?=[A-Z])/).flatMap((word, index) => (index > 0 ? [html("wbr"), word] : [word]));
}

/**
 * Scrolls the page as little as it takes to show a node, or as much of its start as fills half the window. What was
 * chosen to bring it up can then stay in sight.
 * @param {Element} node
 */
function reveal(node) {
  const { top, bottom } = node.getBoundingClientRect();
  window.scrollBy(0, top < 0 ? top : Math.max(0, Math.ceil(Math.min(bottom, top + innerHeight / 2) - innerHeight)));
}

/**
 * Marks one of a container's buttons as the chosen one.
 * @param {Element} container
 * @param {Element} chosen
 */
function press(container, chosen) {
  container.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
  chosen.setAttribute("aria-pressed", "true");
}

/**
 * Makes a container's buttons one stop for Tab, with the arrow keys to move among them.
 * @param {HTMLElement} container
 * @param {number} columns
 */
function rove(container, columns) {
  const buttons = [...container.querySelectorAll("button")];
  let current = 0;
  buttons.forEach((one, index) => {
    one.tabIndex = index === 0 ? 0 : -1;
    one.addEventListener("focus", () => {
      buttons[current].tabIndex = -1;
      one.tabIndex = 0;
      current = index;
      // A browser does not scroll for what is partly in sight.
      if (one.matches(":focus-visible")) one.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
  });
  container.addEventListener("keydown", (event) => {
    const rowStart = columns > 1 ? current - (current % columns) : 0;
    const rowEnd = columns > 1 ? rowStart + columns - 1 : buttons.length - 1;
    const next = {
      // In a single column, these two are left to scroll it sideways.
      ArrowLeft: columns > 1 ? Math.max(current - 1, rowStart) : undefined,
      ArrowRight: columns > 1 ? Math.min(current + 1, rowEnd) : undefined,
      ArrowUp: current - columns,
      ArrowDown: current + columns,
      Home: rowStart,
      End: rowEnd,
    }[event.key];
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    buttons[next]?.focus();
  });
}

/** Shows a long list a page at a time. It is hidden while one page holds all. */
class Pager {
  /**
   * @param {string} noun
   * @param {number} size
   * @param {() => void} redraw
   */
  constructor(noun, size, redraw) {
    this.noun = noun;
    this.size = size;
    this.first = 0;
    /** @param {number} pages */
    const turn = (pages) => () => {
      this.first += pages * size;
      redraw();
    };
    this.back = button({ "aria-label": `Previous ${noun}` }, turn(-1), "‹");
    this.on = button({ "aria-label": `Next ${noun}` }, turn(1), "›");
    this.label = html("span", { "aria-live": "polite" });
    this.node = html("span", { class: "pager", hidden: "" }, this.back, this.label, this.on);
  }

  /** @param {number} index Of an item in the whole list. */
  turnTo(index) {
    this.first = index - (index % this.size);
  }

  /**
   * @template T
   * @param {T[]} all
   */
  page(all) {
    this.first = Math.max(0, Math.min(this.first, (Math.ceil(all.length / this.size) - 1) * this.size));
    const shown = all.slice(this.first, this.first + this.size);
    this.label.textContent = ` ${this.noun} ${this.first + 1} to ${this.first + shown.length} of ${all.length} `;
    this.back.setAttribute("aria-disabled", String(this.first === 0));
    this.on.setAttribute("aria-disabled", String(this.first + this.size >= all.length));
    this.node.hidden = all.length <= this.size;
    return shown;
  }
}

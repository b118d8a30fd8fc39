// The frame and the axes of a study's charts.

const narrowestPicture = 240;

/**
 * A chart that is drawn for the width that it gets, so that its text has one size on any screen.
 * @param {(width: number) => SVGElement} draw
 */
function fitted(draw) {
  const node = html("div", { class: "picture" });
  let width = 0;
  const fit = () => {
    if (!node.isConnected || node.clientWidth === width) return;
    width = node.clientWidth;
    node.replaceChildren(draw(Math.max(width, narrowestPicture)));
  };
  node.addEventListener("fit", fit);
  return node;
}

/** Draws each chart that is new, or whose width has changed. */
function fitPictures() {
  // The second pass is for the scroll bar that the first may have brought up.
  for (let pass = 0; pass < 2; ++pass) document.querySelectorAll(".picture").forEach((node) => node.dispatchEvent(new Event("fit")));
}

/**
 * Labels under a chart. One that would touch the one before it is left out, and one at an edge is moved inside.
 * @param {[x: number, text: string][]} marks From left to right.
 * @param {number} bottom
 * @param {number} width
 */
function labelsAcross(marks, bottom, width) {
  let taken = -Infinity;
  return marks.flatMap(([x, text]) => {
    const half = textWidth(text) / 2;
    const middle = Math.max(half, Math.min(x, width - half));
    if (middle - half < taken) return [];
    taken = middle + half;
    return [rule(x, bottom, x, bottom + 4, "tick"), label(middle, bottom + 17, "middle", text, "across")];
  });
}

/** A chart's area, with a scale of round values up its left side. */
class Frame {
  /**
   * @param {number} width
   * @param {number} least
   * @param {number} most Greater than `least`.
   * @param {(value: number) => string} textOf
   */
  constructor(width, least, most, textOf) {
    const step = roundStep(least, most, 5);
    // What reaches just past a level, as an interval around 0 may, does not call for a whole further one.
    const [floor, ceiling] = [Math.floor(least / step + 0.1), Math.ceil(most / step - 0.1)];
    this.levels = Array.from({ length: ceiling - floor + 1 }, (_, index) => dusted((floor + index) * step)).filter(Number.isFinite);
    this.textOf = textOf;
    this.width = width;
    this.left = Math.max(36, ...this.levels.map((level) => textWidth(textOf(level)))) + 6;
    this.right = width - 12;
    this.top = 10;
    this.bottom = 170;
    const [lowest, highest] = extent([least, most, ...this.levels]);
    this.y = linear(lowest, highest, this.bottom, this.top);
  }

  /**
   * Round numbers for the axis along the bottom, as many as there is room for.
   * @param {number} least
   * @param {number} most
   */
  ticksAcross(least, most) {
    return ticks(least, most, Math.max(2, Math.floor((this.right - this.left) / 44)));
  }

  /**
   * @param {string} name
   * @param {[x: number, text: string][]} marks
   * @param {SVGElement[]} shapes
   */
  picture(name, marks, shapes) {
    const levels = this.levels.flatMap((level) => [
      rule(this.left, this.y(level), this.right, this.y(level), "axis"),
      label(this.left - 6, this.y(level) + 4, "end", this.textOf(level), "level"),
    ]);
    const size = { width: this.width, height: this.bottom + 22 };
    return svg("svg", { ...size, role: "img", "aria-label": name }, ...levels, ...labelsAcross(marks, this.bottom, this.width), ...shapes);
  }
}

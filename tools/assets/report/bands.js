// When an effect held on a unit, and with how many stacks.

/** @typedef {{from: Point, to: Point | undefined}} Spell From one point to a later one, or else to the scenario's end. */

/**
 * @param {Spell} spell
 * @param {Scale} scale
 */
function spellText({ from, to }, scale) {
  /** @param {Point} point */
  const place = ([step, played]) => (scale.isClock() ? `${figure(played)}\u00a0s` : `step\u00a0${Math.ceil(step)}`);
  if (to === undefined) return `from ${place(from)} on`;
  return place(from) === place(to) ? `briefly at ${place(from)}` : `from ${place(from)} to ${place(to)}`;
}

/**
 * The stretches in which an effect held, whatever its stacks did within them.
 * @param {Point[]} points
 */
function spellsOf(points) {
  /** @type {Spell[]} */
  const spells = [];
  for (const point of points) {
    const last = spells.at(-1);
    if (last && !last.to) last.to = point[3] === null ? point : undefined;
    else if (point[3] !== null) spells.push({ from: point, to: undefined });
  }
  return spells;
}

/**
 * @param {Series} effect
 * @param {Scale} scale
 * @returns {Strip}
 */
function effectStrip({ name, points }, scale) {
  const mostTold = 3;
  const narrowestBand = 2;
  const spells = spellsOf(points);
  const [, most] = extent([1, ...valuesOf(points).map(Number)]);
  const told = [
    ...spells.slice(0, mostTold).map((spell) => spellText(spell, scale)),
    ...(spells.length > mostTold ? ["and again later"] : []),
    ...(most > 1 ? [`up to ${most} stacks`] : []),
  ].join(", ");
  const height = most > 1 ? 26 : 12;

  /** @type {Strip["draw"]} */
  const draw = (_, bottom) => [
    rule(plot.left, bottom, plot.right, bottom, "axis"),
    ...points.flatMap((from, index) => {
      const [step, played, , value] = from;
      if (value === null) return [];
      const to = points.at(index + 1);
      const x = scale.x(step, played);
      const width = Math.max((to ? scale.x(to[0], to[1]) : plot.right) - x, narrowestBand);
      const tall = most > 1 ? linear(1, most, 12, height)(Math.max(Number(value), 1)) : height;
      const title = svg("title", {}, `${counted(value, "stack")} ${spellText({ from, to }, scale)}`);
      const band = svg("rect", { class: "band", x, y: bottom - tall, width, height: tall }, title);
      const text = String(value);
      return most > 1 && textWidth(text) < width ? [band, label(x + width / 2, bottom - 2, "middle", text, "stacks")] : [band];
    }),
  ];
  return { name, told, height, draw };
}

// One unit through a scenario: its health and shield, its other fields and its effects, one above the other.

/** An update that is narrower than this on a chart is drawn as an instant. */
const narrowestUpdate = 3;

/**
 * @typedef {object} Strip One of a unit's charts, without the marks and labels that come from the scale.
 * @property {string} [name] The strip of health and shield has none, as the unit's caption tells of it.
 * @property {string} told What it shows, in words.
 * @property {Record<string, Point[]>} [fields] The curves that can be chosen, by names such as "Life.health".
 * @property {number} height
 * @property {(top: number, bottom: number) => SVGElement[]} draw
 */

/**
 * A value holds until it changes, so its line is level or upright, and never a slope. Along time, a change that has no
 * time of its own is drawn at the end of its update. A box spans that update and the values that it went through.
 * @param {string} kind
 * @param {Point[]} points
 * @param {Scale} scale
 * @param {(value: Figure) => number} yOf
 */
function curve(kind, points, scale, yOf) {
  let line = "";
  /** @type {Map<number, {left: number, right: number, top: number, bottom: number}>} By the end of the update. */
  const boxes = new Map();
  /** @type {number | undefined} */
  let held;
  for (const [step, played, dt, value] of points) {
    const [left, right] = [scale.x(step, played - dt), scale.x(step, played)];
    const y = value === null ? undefined : yOf(value);
    if (right - left >= narrowestUpdate) {
      const box = boxes.get(right) ?? { left, right, top: Infinity, bottom: -Infinity };
      box.top = Math.min(box.top, held ?? Infinity, y ?? Infinity);
      box.bottom = Math.max(box.bottom, held ?? -Infinity, y ?? -Infinity);
      boxes.set(right, box);
    }
    if (held !== undefined) {
      line += y === undefined ? `H${right}` : `H${right}V${y}`;
    } else if (y !== undefined) {
      line += `M${right},${y}H${right}`; // With no length, this is a dot.
    }
    held = y;
  }
  if (held !== undefined) line += `H${plot.right}`;
  const shapes = [...boxes.values()].map(({ left, right, top, bottom }) =>
    svg("rect", { class: `${kind} update`, x: left, y: top, width: right - left, height: Math.max(bottom - top, 0.5) }),
  );
  return line ? [...shapes, svg("path", { class: kind, d: line })] : [];
}

/** @param {Point[]} points */
function valuesOf(points) {
  return points.flatMap((point) => point[3] ?? []);
}

/**
 * The first and the last value.
 * @param {Point[]} points
 */
function changeOf(points) {
  const values = valuesOf(points);
  return `${figure(values[0])} → ${figure(values[values.length - 1])}`;
}

/** @param {Unit} unit */
function outcomeOf({ health, shield, destroyed }) {
  return [
    ...(health.length > 0 ? [`health ${changeOf(health)}`] : []),
    ...(shield.length > 0 ? [`shield (dashed) ${changeOf(shield)}`] : []),
    ...(destroyed ? ["destroyed"] : []),
  ].join(", ");
}

/**
 * Draws some curves on one scale of values, which takes in 0. An infinite value lies on its edge.
 * @param {Record<string, Point[]>} curves By their kind.
 * @param {Scale} scale
 * @returns {Strip["draw"]}
 */
function curves(curves, scale) {
  const [least, greatest] = extent([0, ...Object.values(curves).flatMap(valuesOf).map(Number)]);
  const most = greatest > least ? greatest : 1;
  return (top, bottom) => {
    const place = linear(least, most, bottom, top);
    /** @param {Figure} value */
    const yOf = (value) => place(Math.max(least, Math.min(Number(value), most)));
    const middle = least < 0 ? 0 : most / 2;
    const hasRoom = Math.min(bottom - yOf(middle), yOf(middle) - top) > 2 * lineHeight;
    return [
      ...(hasRoom ? [least, middle, most] : [least, most]).flatMap((value) => [
        rule(plot.left, yOf(value), plot.right, yOf(value), "axis"),
        label(plot.left - 6, yOf(value) + 4, "end", brief(value)),
      ]),
      ...(!hasRoom && least < 0 && most > 0 ? [rule(plot.left, yOf(0), plot.right, yOf(0), "axis")] : []),
      ...Object.entries(curves).flatMap(([kind, points]) => curve(kind, points, scale, yOf)),
    ];
  };
}

/**
 * @param {Series} field
 * @param {Scale} scale
 * @returns {Strip}
 */
function fieldStrip({ name, points }, scale) {
  const values = valuesOf(points).map(Number);
  const ends = [values[0], values[values.length - 1]];
  const [least, most] = extent(values);
  const told = [
    changeOf(points),
    ...(least < Math.min(...ends) ? [`down to ${figure(least)}`] : []),
    ...(most > Math.max(...ends) ? [`up to ${figure(most)}`] : []),
  ].join(", ");
  return { name, told, fields: { [name]: points }, height: 36, draw: curves({ field: points }, scale) };
}

/**
 * The change that is nearest to a place along a chart. Of several at one place, it takes the last.
 * @param {Record<string, Point[]>} fields
 * @param {Scale} scale
 * @param {number} x
 */
function nearestChange(fields, scale, x) {
  const changes = Object.entries(fields).reverse().flatMap(([field, points]) => points.map((point) => ({ field, point })));
  /** @param {{point: Point}} change */
  const gap = ({ point }) => Math.abs(scale.x(point[0], point[1]) - x);
  return changes.reduce((best, change) => (gap(change) <= gap(best) ? change : best));
}

/**
 * Words in which each last value is a button.
 * @param {string} told
 * @param {Record<string, Point[]>} fields In the order in which the words tell of them.
 * @param {(field: string, point: Point) => void} explain
 */
function linkedOutcome(told, fields, explain) {
  const charted = Object.entries(fields).filter(([, points]) => points.length > 0);
  const parts = told.split(/(?<=→ )([^,]+)/).map((part, index) => {
    const [field, points] = charted[(index - 1) / 2] ?? [];
    const last = points?.filter((point) => point[3] !== null).at(-1);
    return last ? button({ class: "link", title: `Show what last set ${field}` }, () => explain(field, last), part) : part;
  });
  return html("span", { class: "quiet" }, ...parts);
}

/**
 * @param {Unit} unit
 * @param {Scale} scale
 * @param {Round | undefined} round It gets a mark.
 * @param {(field: string, point: Point) => void} explain
 */
function chart(unit, scale, round, explain) {
  const { health, shield } = unit;
  const pools = { "Life.health": health, "Shield.value": shield };
  /** @type {Strip[]} */
  const strips = [
    ...(health.length + shield.length > 0 ? [{ told: outcomeOf(unit), fields: pools, height: 96, draw: curves({ health, shield }, scale) }] : []),
    ...unit.fields.map((field) => fieldStrip(field, scale)),
    ...unit.effects.map((effect) => effectStrip(effect, scale)),
  ];
  const parts = strips.flatMap(({ name, told, fields, height, draw }, index) => {
    const [isFirst, isLast] = [index === 0, index === strips.length - 1];
    const top = isFirst ? 14 : 6;
    const bottom = top + height;
    const picture = svg(
      "svg",
      { viewBox: `0 0 ${plot.width} ${bottom + (isLast ? 20 : 6)}`, role: "img", "aria-label": `${name ?? unit.name}: ${told}` },
      ...draw(top, bottom),
      ...scale.marks(round, top - 3, bottom + 3),
      ...(isFirst ? scale.signs(top - 4) : []),
      ...(isLast ? scale.labels(bottom + 15) : []),
    );
    if (fields) {
      picture.classList.add("choosable");
      picture.addEventListener("click", (event) => {
        const { left, width } = picture.getBoundingClientRect();
        const { field, point } = nearestChange(fields, scale, ((event.clientX - left) / width) * plot.width);
        explain(field, point);
      });
    }
    return name === undefined ? [picture] : [html("p", { class: "series" }, name, " ", linkedOutcome(told, fields ?? {}, explain)), picture];
  });
  const caption = html("figcaption", {}, html("strong", {}, unit.name), " ", linkedOutcome(outcomeOf(unit), pools, explain));
  return html("figure", {}, caption, ...parts);
}

/**
 * Explains the marks that these charts have.
 * @param {Scenario} scenario
 * @param {Element} charts
 */
function chartKey({ jumps }, charts) {
  const mostJumps = 10;
  const jumpsTold = jumps
    .slice(0, mostJumps)
    .map(({ action, line, from, to }) => `↺ The ${action} at line ${line} sets the time from ${figure(from)} to ${figure(to)}\u00a0s.`);
  if (jumps.length > mostJumps) jumpsTold.push(`And ${jumps.length - mostJumps} more.`);
  return [
    ...(charts.querySelector(".choosable") ? ["Choose a point or a last value to see what set it."] : []),
    ...(charts.querySelector(".update") ? ["A shaded box spans an update within which a change has no time of its own."] : []),
    ...(charts.querySelector(".band") ? ["A band shows while an effect holds, and its height and number are the stacks."] : []),
    ...(charts.querySelector(".failure") ? ["✗ marks where a failure showed."] : []),
    ...(charts.querySelector(".jump") ? jumpsTold : []),
  ].join(" ");
}

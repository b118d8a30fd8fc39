// A measure's mean over two sweeps, as a heat map. It shows the whole grid however large, with figures where they fit.

const shades = 32;

/**
 * Every so many of an axis's places, so that their labels have room.
 * @param {number} count
 * @param {number} cell The size of one place.
 * @param {number} needed The size of one label.
 */
function placesToLabel(count, cell, needed) {
  const every = Math.max(1, roundStep(0, needed / cell, 1));
  return Array.from({ length: Math.ceil(count / every) }, (_, index) => index * every);
}

/**
 * @param {Measure} measure
 * @param {Sweeps} sweeps
 */
function sweepMap(measure, sweeps) {
  const [down, across] = sweeps.axes;
  const results = sweeps.places.map((place) => sweeps.row(place).measures[measure.name]);
  const [least, most] = extent(results.map(({ mean }) => dusted(mean)));
  const shadeOf = linear(least, most, 0, shades);
  /** @param {number} mean */
  const textOf = (mean) => (measure.flag ? percent(mean) : estimate(mean, (most - least) / 100));
  const texts = results.map(({ mean }) => textOf(mean));
  /** @param {string[]} all */
  const widest = (all) => extent(all.map(textWidth))[1];
  const [rowNames, columnNames] = [down.ticks, across.ticks];
  const name = `${measure.name} by ${down.path} and ${across.path}`;
  let markChosen = () => {};

  const node = fitted((width) => {
    const [left, top] = [widest(rowNames) + 8, 6];
    const cellWidth = Math.min((width - left - 4) / columnNames.length, 200);
    const cellHeight = Math.min(24, 400 / rowNames.length);
    const bottom = top + cellHeight * rowNames.length;
    /** @param {Place} place */
    const cornerOf = ([row, column]) => [left + column * cellWidth, top + row * cellHeight];

    // One path for each shade, so that ten thousand cells stay quick.
    const outlines = Array(shades + 1).fill("");
    sweeps.places.forEach((place, index) => {
      outlines[Math.round(shadeOf(dusted(results[index].mean)))] += `M${cornerOf(place)}h${cellWidth}v${cellHeight}h${-cellWidth}z`;
    });
    const cells = outlines.flatMap((d, shade) => {
      const style = `fill: color-mix(in srgb, var(--heat0) ${(100 * shade) / shades}%, var(--heat4))`;
      return d ? [svg("path", { class: "shade", d, style })] : [];
    });
    const figures = (cellHeight >= lineHeight && widest(texts) <= cellWidth ? sweeps.places : []).map((place, index) => {
      const [x, y] = cornerOf(place);
      return label(x + cellWidth / 2, y + cellHeight / 2 + 4, "middle", texts[index], "cell");
    });
    const rowLabels = placesToLabel(rowNames.length, cellHeight, lineHeight).map((row) =>
      label(left - 6, top + (row + 0.5) * cellHeight + 4, "end", rowNames[row], "level"),
    );
    /** @type {[number, string][]} */
    const marks = placesToLabel(columnNames.length, cellWidth, widest(columnNames) + 4).map((column) => [
      left + (column + 0.5) * cellWidth,
      columnNames[column],
    ]);
    const box = svg("rect", { class: "chosen", width: cellWidth, height: cellHeight });
    markChosen = () => {
      const [x, y] = cornerOf(sweeps.chosen);
      filled(box, { x, y }, []);
    };
    markChosen();

    const parts = [...cells, ...figures, ...rowLabels, ...labelsAcross(marks, bottom, width), box];
    const picture = svg("svg", { width, height: bottom + 22, role: "img", "aria-label": name }, ...parts);
    picture.addEventListener("click", (event) => {
      const { x, y } = picture.getBoundingClientRect();
      sweeps.choose([(event.clientY - y - top) / cellHeight, (event.clientX - x - left) / cellWidth].map(Math.floor));
    });
    return picture;
  });
  sweeps.watch(() => markChosen());
  sweeps.steerFrom(node, name);
  const key = most > least ? [`${textOf(least)} `, html("span", { class: "ramp" }), ` ${textOf(most)}`] : [`${textOf(most)} throughout`];
  const caption = html("figcaption", { class: "quiet" }, measure.flag ? "How often it is true: " : "Its mean: ", ...key);
  return html("figure", {}, caption, node, html("p", { class: "along" }, `Down:\u00a0${down.path}. Across:\u00a0${across.path}.`));
}

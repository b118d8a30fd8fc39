// A measure's mean along one sweep, with its 95% interval.

/**
 * The range that a curve's scale must take in. That of a constant reaches to 0, or for a flag from never to always.
 * @param {Measure} measure
 * @param {Result[]} results
 */
function rangeOf(measure, results) {
  const [least, most] = extent(results.flatMap(({ low, mean, high }) => [low, mean, high]));
  if (most - least > Math.abs(most) * 1e-11) return [least, most];
  return measure.flag || most === 0 ? [0, 1] : extent([0, most]);
}

/**
 * @param {Measure} measure
 * @param {Sweeps} sweeps
 * @param {boolean} exact
 */
function sweepCurve(measure, sweeps, exact) {
  const [{ path, values, ticks, areNumbers }] = sweeps.axes;
  const results = sweeps.places.map((place) => sweeps.row(place).measures[measure.name]);
  const [least, most] = rangeOf(measure, results);
  const [first, last] = [values[0], values[values.length - 1]];
  const name = `${measure.name} by ${path}`;
  let markChosen = () => {};

  const node = fitted((width) => {
    const frame = new Frame(width, least, most, (value) => measureTick(measure, value));
    const xOf = linear(first, last, frame.left + 6, frame.right - 6);
    const xs = values.map(xOf);
    /** @param {number} value An infinite one lies on the edge. */
    const yOf = (value) => frame.y(Math.max(least, Math.min(value, most)));
    /** @param {"mean" | "low" | "high"} which */
    const corners = (which) => results.map((result, index) => `${xs[index].toFixed(1)},${yOf(result[which]).toFixed(1)}`);
    const areApart = !areNumbers || values.length * 10 < frame.right - frame.left;
    const areWhole = values.every(Number.isInteger);
    const areNamed = xs.every((x, index) => index === 0 || x - xs[index - 1] > textWidth(ticks[index]));
    const marked = areNamed || !areNumbers ? values : frame.ticksAcross(first, last).filter((tick) => !areWhole || Number.isInteger(tick));
    const ring = svg("circle", { class: "chosen", r: 6 });
    markChosen = () => filled(ring, { cx: xs[sweeps.chosen[0]], cy: yOf(results[sweeps.chosen[0]].mean) }, []);
    markChosen();

    // With one value the band has no width, so its outline is made wide enough to see.
    const band = { points: [...corners("high"), ...corners("low").reverse()].join(" "), "stroke-width": first < last ? 0 : 6 };
    // Nothing lies between two words, so each has an interval of its own, and no line joins them.
    const lines = areNumbers
      ? [...(exact ? [] : [svg("polygon", { class: "interval", ...band })]), svg("polyline", { class: "mean", points: corners("mean").join(" ") })]
      : results.map(({ low, high }, index) =>
          svg("polygon", { class: "interval", points: `${xs[index]},${yOf(high)} ${xs[index]},${yOf(low)}`, "stroke-width": 6 }),
        );
    const picture = frame.picture(name, marked.map((value) => [xOf(value), areNumbers ? tickText(value) : ticks[value]]), [
      ...lines,
      ...(areApart ? results.map(({ mean }, index) => svg("circle", { class: "dot", cx: xs[index], cy: yOf(mean), r: 3 })) : []),
      ring,
    ]);
    picture.addEventListener("click", (event) => {
      const x = event.clientX - picture.getBoundingClientRect().left;
      sweeps.choose([xs.reduce((best, other, index) => (Math.abs(other - x) < Math.abs(xs[best] - x) ? index : best), 0)]);
    });
    return picture;
  });
  sweeps.watch(() => markChosen());
  sweeps.steerFrom(node, name);
  const caption = `${measure.flag ? "How often it is true" : "Its mean"}${exact ? "" : ", in the band of its 95% interval"}`;
  return html("figure", {}, html("figcaption", { class: "quiet" }, caption), node, html("p", { class: "along" }, path));
}

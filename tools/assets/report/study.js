// A study's page: a card for each measure and, with sweeps, the table of all rows.

/** @param {StudyData} data */
function studySummary({ study, rows, runs, exact, seed, shard }) {
  const subject = study.scenario + (study.set.length > 0 ? ` with ${study.set.join(", ")}` : "");
  if (exact) return `${subject}: ${rows ? `${counted(rows.length, "row")}, exact` : `exact, over ${counted(runs, "way")} for the dice to fall`}.`;
  const size = rows ? `${counted(rows.length, "row")} of ${counted(rows[0].runs, "run")}` : counted(runs, "run");
  return `${subject}: ${size}, seed ${seed}${shard.of > 1 ? `, shard ${shard.number} of ${shard.of}` : ""}.`;
}

/**
 * @param {Measure} measure
 * @param {Element[]} parts
 */
function measureCard({ name, expression }, ...parts) {
  const title = html("h2", {}, name, " ", html("code", {}, expression));
  return html("section", { class: "card" }, title, html("div", { class: "measure" }, ...parts));
}

/** @param {StudyData} data */
function plainStudy({ study, runs, measures = {}, exact }) {
  const cards = study.measures.map((measure) => {
    const spread = new Spread(measure, exact);
    spread.show({ runs, measures }, "");
    return measureCard(measure, spread.node);
  });
  return [html("div", { class: "measures" }, ...cards)];
}

/** @param {StudyData} data */
function sweptStudy(data) {
  const { study, exact } = data;
  const sweeps = new Sweeps(data);
  const cards = study.measures.map((measure) => {
    const spread = new Spread(measure, exact);
    spread.figures.setAttribute("aria-live", "polite");
    sweeps.watch(() => spread.show(sweeps.row(sweeps.chosen), sweeps.describe(sweeps.chosen)));
    return measureCard(measure, sweeps.axes.length === 1 ? sweepCurve(measure, sweeps, exact) : sweepMap(measure, sweeps), spread.node);
  });
  sweeps.watch(fitPictures);
  return [
    html("p", { class: "quiet" }, "Choose a row for its histograms: here, in the table, or in a chart by a click or the arrow keys."),
    html("div", { class: "controls" }, ...sweeps.choosers()),
    html("div", { class: "measures swept" }, ...cards),
    new SweepTable(study.measures, sweeps, exact).node,
  ];
}

/** @param {StudyData} data */
function studyParts(data) {
  if (data.study.measures.length === 0) return [html("p", {}, "There is nothing to chart, as the scenario has no measures.")];
  if ((data.rows ?? [data]).some((row) => row.runs === 0)) return [html("p", {}, "There is nothing to chart, as no run was played.")];
  return data.rows ? sweptStudy(data) : plainStudy(data);
}

function showStudy() {
  const data = readStudy();
  document.title = `Study of ${data.study.scenario}`;
  document.getElementById("summary")?.append(studySummary(data));
  document.getElementById("doc")?.append(data.study.doc);
  document.querySelector("main")?.append(...studyParts(data));
  fitPictures();
  addEventListener("resize", fitPictures);
}

showStudy();

/**
 * Loads the page again when `report --serve` has a newer one.
 * @param {number} version
 */
async function followFiles(version) {
  const latest = await fetch("version").then((response) => response.json(), () => version);
  if (latest === version) setTimeout(() => followFiles(version), 300);
  else location.reload();
}

/** @param {string[]} passOver */
function showInspector(passOver) {
  const page = new LivePage(passOver);
  for (const title of document.querySelectorAll("title, h1")) title.textContent = "Inspector";
  document.querySelector("main")?.replaceChildren(page.node);
  page.run();
}

/** @param {ReportData} data */
function showReport({ paths, error, matrices, whyNoMatrix, scenarios, version }) {
  if (version !== undefined) followFiles(version);
  if (error) document.querySelector("header")?.append(html("div", { id: "error", class: "problem" }, html("pre", { tabindex: 0 }, error)));
  if (paths.length === 0) return document.querySelector("main")?.remove();
  const failing = scenarios.filter((scenario) => scenario.problems.length > 0);
  const fights = counted(matrices.reduce((sum, matrix) => sum + matrix.cells.length, 0), "fight");
  const verdict = failing.length > 0 ? `, ${failing.length} failing` : "";
  document.getElementById("summary")?.append(`${paths.map((path) => (path === "." ? "This folder" : path)).join(", ")}: ${fights} and ${counted(scenarios.length, "scenario")}${verdict}.`);

  document.getElementById("matrix")?.append(matrices.length > 0 ? heatMaps(matrices) : html("p", { class: "quiet" }, whyNoMatrix));

  const section = document.getElementById("scenarios");
  const first = failing[0] ?? scenarios[0];
  scenarios.forEach((scenario, index) => {
    const id = `scenario-${index + 1}`;
    const card = scenarioCard(scenario, id, scenario === first || location.hash === `#${id}`);
    section?.append(card);
    if (scenario.problems.length === 0) return;
    const link = html("a", { class: "bad", href: `#${id}` }, `✗ ${scenario.file}`);
    link.addEventListener("click", () => openCard(card, scenario));
    document.getElementById("failing")?.append(link);
  });
  if (scenarios.length === 0) section?.append(html("p", { class: "quiet" }, "None of the files has steps."));
}

const pageData = readData();
if (pageData.passOver) showInspector(pageData.passOver);
else showReport(pageData);

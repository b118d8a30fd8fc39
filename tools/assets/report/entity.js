// The inspector's tree of entities, and all about the chosen one.

/**
 * @param {{name: string, prefab: string}} entity
 * @returns {(Node | string)[]}
 */
function entityName({ name, prefab }) {
  return [name, prefab === "" || name === prefab || name.startsWith(`${prefab}#`) ? "" : html("span", { class: "quiet" }, ` (${prefab})`)];
}

/**
 * @param {EntityRow[]} rows
 * @param {LivePage} page
 */
function entityTree(rows, page) {
  const items = rows.map((row) => {
    const isOpen = page.open.has(row.id);
    const state = { id: `entity-${row.id}`, "aria-pressed": row.id === page.chosen, ...(row.children > 0 ? { "aria-expanded": isOpen } : {}) };
    const choose = () => {
      if (row.children > 0 && (row.id === page.chosen || !isOpen)) page.toggle(row.id);
      page.choose(row.id);
    };
    const node = button({ ...state, style: `--indent: ${row.depth}` }, choose, ...entityName(row));
    node.addEventListener("keydown", (event) => {
      if (row.children > 0 && event.key === (isOpen ? "ArrowLeft" : "ArrowRight")) page.toggle(row.id);
    });
    return html("li", {}, node);
  });
  const list = html("ol", { "aria-label": "Entities. The left and right keys fold and unfold one." }, ...items);
  rove(list, 1);
  return list;
}

/**
 * @param {Inspection} entity
 * @param {string} component
 * @param {FieldState} field
 * @param {LivePage} page
 */
function fieldRow(entity, component, { name, value, base, madeOf }, page) {
  const path = `${component}.${name}`;
  const shown = button({ id: `value-${path}`, class: "link", title: "Show what last set it" }, () => page.explain(entity.id, path), value);
  const edit = html("td");
  if (page.allowsEdits && base !== null) {
    const input = html("input", { id: `edit-${path}`, value: base, "aria-label": `Set ${madeOf.length > 0 ? "the base of " : ""}${path}` });
    input.addEventListener("keydown", async (event) => {
      if (event.key === "Enter" && (await page.send("write", { entity: entity.id, component, field: name, value: input.value }))) input.blur();
      if (event.key === "Escape") input.blur();
    });
    edit.append(input);
  }
  const parts = madeOf.length > 0 ? html("ul", { class: "why" }, ...madeOf.map((part) => html("li", {}, part))) : "";
  return html("tr", {}, html("th", { scope: "row" }, ...wrappable(name)), html("td", {}, shown, parts), edit);
}

/**
 * @param {Inspection} entity
 * @param {LivePage} page
 */
function entityDetail(entity, page) {
  /** @param {Mention} other */
  const link = (other) => button({ id: `kin-${other.id}`, class: "link" }, () => page.choose(other.id), ...entityName(other));
  /** @param {string} life */
  const lasts = (life) => (life ? html("span", { class: "quiet" }, ` ${life}`) : "");
  const components = entity.components.map(({ name, life, fields }) =>
    html("section", { class: "component" }, html("h4", {}, name, lasts(life)), html("table", {}, html("tbody", {}, ...fields.map((field) => fieldRow(entity, name, field, page))))),
  );
  const children = entity.children.map((child) => html("li", {}, link(child), lasts(child.life)));
  if (entity.moreChildren > 0) children.push(html("li", {}, `and ${entity.moreChildren} more`));
  const chains = entity.chains.map(({ keyword, handlers }) => html("li", {}, html("strong", {}, keyword), `: ${handlers.join(" › ")}`));
  return html(
    "div",
    {},
    html("h3", {}, ...entityName(entity), lasts(entity.life)),
    entity.parent ? html("p", {}, "A child of ", link(entity.parent)) : "",
    page.allowsEdits ? html("p", { class: "quiet" }, "To change a field, type in its box and press Enter.") : "",
    html("div", { class: "components" }, ...components),
    ...(children.length > 0 ? [html("h4", {}, "Children and effects"), html("ul", { id: "children" }, ...children)] : []),
    ...(chains.length > 0 ? [html("h4", {}, "Chains, by priority"), html("ul", { id: "chains" }, ...chains)] : []),
  );
}

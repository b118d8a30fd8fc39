// `rondel components` and `rondel schema`: what is registered, for people and for editors.

#include <algorithm>
#include <rondel/prefabs/detail/explanation.hpp>
#include <rondel/prefabs/schema.hpp>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "descriptions.hpp"
#include "format.hpp"
#include "markdown.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

struct Entry {
  std::string name;
  std::string doc;
  std::vector<std::string> notes;
  Rows fields;
};

void addFields(Entry& entry, const std::vector<Field>& fields, const std::string& prefix = "") {
  for (const Field& field : fields) {
    const std::string name = prefix + field.name.str();
    entry.fields.push_back(
        {name, field.follows.empty() ? field.initial.str() : field.follows.str(), whatFieldTakes(field), field.doc});
    const FieldType& leaf = field.type->leaf();
    const bool isMany = field.type->kind == FieldType::Kind::list || field.type->kind == FieldType::Kind::map;
    if (leaf.kind == FieldType::Kind::record) addFields(entry, leaf.record().fields, name + (isMany ? "[]." : "."));
  }
}

Entry entryOf(const TypeInfo& type) {
  Entry entry{type.name.str(), type.doc, whatComponentDoes(type), {}};
  addFields(entry, type.fields);
  return entry;
}

Entry entryOf(const EventInfo& event) {
  Entry entry{event.keyword.str(), event.doc, {}, {}};
  if (event.payload) {
    entry.notes.push_back(formatted("Its payload is `{}`.", event.payload->name.view()));
    addFields(entry, event.payload->fields);
  }
  addFields(entry, event.extras);
  return entry;
}

std::string entryMarkdown(const Entry& entry) {
  std::string text = formatted("\n### {}\n", escapeMarkdown(entry.name));
  if (!entry.doc.empty()) text += formatted("\n{}\n", escapeMarkdownDoc(entry.doc));
  if (!entry.notes.empty()) text += formatted("\n{}\n", escapeMarkdownDoc(joined(entry.notes, " ")));
  if (!entry.fields.empty()) text += "\n| Field | Default | Takes | Meaning |\n|---|---|---|---|\n";
  for (const auto& row : entry.fields) {
    for (const std::string& cell : row)
      text += "| " + (&cell == &row.back() ? escapeMarkdownDoc : escapeMarkdown)(cell) + ' ';
    text += "|\n";
  }
  return text;
}

std::string entryText(const Entry& entry) {
  std::string body = entry.doc.empty() ? "" : plain(entry.doc) + '\n';
  if (!entry.notes.empty()) body += plain(joined(entry.notes, " ")) + '\n';
  Rows rows;
  for (const auto& row : entry.fields) rows.push_back({plain(row[0] + " = " + row[1]), plain(row[2]), plain(row[3])});
  return formatted("\n{}\n{}{}", plain(entry.name), indented(body, 2), indented(table(rows), 4));
}

}  // namespace

Status componentsCommand(const Request& request, Console& console) {
  const Library library = loadPrefabs(request, request.paths, console);
  const auto render = request.markdown ? entryMarkdown : entryText;
  std::string text = request.markdown
                         ? "# Components and keywords\n\nWritten by `rondel components --markdown`.\n\n"
                           "A handler is listed at its priority, and higher ones run first. A pass runs once in each "
                           "update, for all entities. "
                           "A shared field is kept once for all the entities of a prefab.\n\n## Components\n"
                         : "COMPONENTS\n";
  for (const TypePtr& type : library.registry().components()) text += render(entryOf(*type));
  text += request.markdown ? "\n## Keywords\n" : "\nKEYWORDS\n";
  for (const EventInfo& event : library.registry().events()) text += render(entryOf(event));
  // In the order of their kinds: a title, one for a terminal, and a verb.
  constexpr std::array<std::array<const char*, 3>, 3> sections{
      {{"Functions", "FUNCTIONS", "Gives"}, {"Tables", "TABLES", "It is"}, {"Choices", "CHOICES", "One of"}}};
  std::optional<RuleWord::Kind> listed;
  for (const WordSummary& word : summarizeWords(library.registry())) {
    const auto& [title, capitals, verb] = sections.at(static_cast<std::size_t>(word.kind));
    if (std::exchange(listed, word.kind) != word.kind)
      text += request.markdown ? formatted("\n## {}\n", title) : formatted("\n{}\n", capitals);
    text += render({word.usage, word.doc, {formatted("{} {}.", verb, word.gives)}, {}});
  }
  deliver(request, console, text);
  return Status::ok;
}

Status schemaCommand(const Request& request, Console& console) {
  deliver(request, console, jsonSchema(loadPrefabs(request, request.paths, console).registry()));
  return Status::ok;
}

}  // namespace rondel::detail

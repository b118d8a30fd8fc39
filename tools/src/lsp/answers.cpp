#include "lsp/answers.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/text.hpp>

#include "format.hpp"
#include "lsp/hover.hpp"

namespace rondel::detail::lsp {
namespace {

using Map = Value::Map;
using List = Value::List;
using Why = Renaming::Change::Why;

/// The protocol's numbers for what a name is, in the order of `NameKind`.
struct Icons {
  int completion;
  int symbol;
};
constexpr std::array<Icons, 17> icons{{
    {14, 6},   // A word of the language, or in an outline a rule: keyword, method.
    {7, 5},    // component: class.
    {5, 8},    // field.
    {23, 24},  // keyword: event.
    {5, 8},    // value: field.
    {22, 23},  // prefab: struct.
    {3, 12},   // function.
    {6, 13},   // argument: variable.
    {6, 13},   // local: variable.
    {21, 14},  // table: constant.
    {10, 7},   // key: property.
    {13, 10},  // choices: enum.
    {20, 22},  // choice: enum member.
    {12, 15},  // word: value, string.
    {10, 7},   // term: property.
    {6, 13},   // entity: variable.
    {21, 14},  // parameter: constant.
}};
Icons iconsOf(NameKind kind) { return icons.at(static_cast<std::size_t>(std::min(kind, NameKind::parameter))); }

TextPosition positionFrom(const Value& position) {
  const auto count = [&](std::string_view key) {
    const Value& number = required(position, {key}, Value::Kind::number);
    if (!number.isWholeBetween(0, std::numeric_limits<std::uint32_t>::max()))
      throw ProtocolError(ErrorCode::invalidParams, formatted("a position's {} must be a whole number from 0 on", key));
    return number.as<std::size_t>();
  };
  return {count("line"), count("character")};
}

TextPosition positionIn(const Value& params) { return positionFrom(required(params, {"position"}, Value::Kind::map)); }

Value rangeOf(TextRange range) {
  const auto one = [](TextPosition position) {
    return Map{{"line", position.line}, {"character", position.character}};
  };
  return Map{{"start", one(range.begin)}, {"end", one(range.end)}};
}

Map textEdit(TextRange range, const std::string& text) { return {{"range", rangeOf(range)}, {"newText", text}}; }

bool lists(const Value& list, const Value& item) {
  return list.kind() == Value::Kind::list && std::ranges::count(list.items(), item) != 0;
}

List nestedSymbols(const std::vector<OutlineItem>& items) {
  List symbols;
  for (const OutlineItem& item : items) {
    symbols.emplace_back(Map{{"name", item.name},
                             {"kind", iconsOf(item.kind).symbol},
                             {"range", rangeOf(item.whole)},
                             {"selectionRange", rangeOf(item.label)},
                             {"children", nestedSymbols(item.inner)}});
  }
  return symbols;
}

void addFlatSymbols(const std::vector<OutlineItem>& items, const std::string& container, const std::string& uri,
                    List& symbols) {
  for (const OutlineItem& item : items) {
    symbols.emplace_back(Map{{"name", item.name},
                             {"kind", iconsOf(item.kind).symbol},
                             {"location", Map{{"uri", uri}, {"range", rangeOf(item.whole)}}},
                             {"containerName", container}});
    addFlatSymbols(item.inner, item.name, uri, symbols);
  }
}

/// By `Why`.
constexpr std::array<const char*, 3> annotationIds{"rename", "was", "doubtful"};

Map annotations() {
  return {{annotationIds[0], Map{{"label", "Rename"}}},
          {annotationIds[1], Map{{"label", "Add \"was\""}, {"description", "so that older saves still open"}}},
          {annotationIds[2], Map{{"label", "Plain text with the same spelling"},
                                 {"description", "it may mean something else"},
                                 {"needsConfirmation", true}}}};
}

}  // namespace

TextRange rangeFrom(const Value& range) {
  return {positionFrom(required(range, {"start"}, Value::Kind::map)),
          positionFrom(required(range, {"end"}, Value::Kind::map))};
}

Value diagnosticOf(const Problem& problem) {
  return Map{{"range", rangeOf(problem.range)},
             {"severity", static_cast<int>(problem.severity) + 1},
             {"source", "rondel"},
             {"message", problem.message}};
}

Map Answers::capabilities() {
  return {{"completionProvider", Map{{"triggerCharacters", List{".", "'", "\""}}}},
          {"hoverProvider", true},
          {"definitionProvider", true},
          {"referencesProvider", true},
          {"documentSymbolProvider", true},
          {"codeActionProvider", Map{{"codeActionKinds", List{"quickfix"}}}},
          {"renameProvider", Map{{"prepareProvider", true}}}};
}

Value Answers::answer(std::string_view method, const Value& params) {
  static const std::map<std::string_view, Value (Answers::*)(const File&, const Value&)> all{
      {"textDocument/completion", &Answers::completion},         {"textDocument/hover", &Answers::hover},
      {"textDocument/definition", &Answers::definition},         {"textDocument/references", &Answers::references},
      {"textDocument/documentSymbol", &Answers::documentSymbol}, {"textDocument/codeAction", &Answers::codeAction},
      {"textDocument/prepareRename", &Answers::prepareRename},   {"textDocument/rename", &Answers::rename}};
  const auto found = all.find(method);
  if (found == all.end()) throw ProtocolError(ErrorCode::methodNotFound, "unknown method " + quote(method));
  const File file =
      Documents::fileOf(required(params, {"textDocument", "uri"}, Value::Kind::text).as<std::string_view>());
  return file.empty() ? Value() : (this->*found->second)(file, params);
}

const Value& Answers::capability(std::initializer_list<std::string_view> keys) const {
  return valueAt(valueAt(initialize_, {"capabilities"}), keys);
}

Value Answers::completion(const File& file, const Value& params) {
  const Completions found = workspace_->complete(file, positionIn(params));
  List items;
  const Value range = rangeOf(found.range);
  for (const NamedThing& thing : found.things) {
    const Card card = briefCardOf(thing, found.library);
    Map item{{"label", thing.name},
             {"kind", iconsOf(thing.kind).completion},
             {"textEdit", Map{{"range", range}, {"newText", found.needsQuotes ? toJson(thing.name) : thing.name}}}};
    if (card.heading != thing.name) item.emplace_back("detail", card.heading);
    if (!card.doc.empty()) item.emplace_back("documentation", card.doc);
    items.emplace_back(std::move(item));
  }
  return Map{{"isIncomplete", found.isPartial}, {"items", std::move(items)}};
}

Value Answers::hover(const File& file, const Value& params) {
  const std::optional<Subject> subject = workspace_->subjectAt(file, positionIn(params));
  if (!subject) return {};
  const bool asMarkdown = lists(capability({"textDocument", "hover", "contentFormat"}), "markdown");
  return Map{{"contents", Map{{"kind", asMarkdown ? "markdown" : "plaintext"},
                              {"value", fullCardOf(*subject, *documents_).text(asMarkdown)}}},
             {"range", rangeOf(subject->range)}};
}

Value Answers::locationsOf(const std::vector<FileRange>& ranges) const {
  List locations;
  for (const auto& [file, range] : ranges)
    locations.emplace_back(Map{{"uri", documents_->uriOf(file)}, {"range", rangeOf(range)}});
  return locations;
}

Value Answers::definition(const File& file, const Value& params) {
  return locationsOf(workspace_->definitions(file, positionIn(params)));
}

Value Answers::references(const File& file, const Value& params) {
  return locationsOf(
      workspace_->references(file, positionIn(params), valueAt(params, {"context", "includeDeclaration"}) != false));
}

Value Answers::documentSymbol(const File& file, const Value& /*params*/) {
  const std::vector<OutlineItem> items = workspace_->outline(file);
  if (capability({"textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"}) == true)
    return nestedSymbols(items);
  List symbols;
  addFlatSymbols(items, "", documents_->uriOf(file), symbols);
  return symbols;
}

Map Answers::workspaceEdit(const std::map<File, List>& edits) const {
  Map byUri;
  List withVersions;
  for (const auto& [file, own] : edits) {
    const auto open = documents_->open.find(file);
    const std::string& uri = byUri.emplace_back(documents_->uriOf(file), own).first;
    withVersions.emplace_back(
        Map{{"textDocument",
             Map{{"uri", uri}, {"version", open != documents_->open.end() ? open->second.version : Value()}}},
            {"edits", byUri.back().second}});
  }
  if (capability({"workspace", "workspaceEdit", "documentChanges"}) == true) return {{"documentChanges", withVersions}};
  return {{"changes", byUri}};
}

Value Answers::codeAction(const File& file, const Value& params) {
  const TextRange asked = rangeFrom(required(params, {"range"}, Value::Kind::map));
  const Value& only = valueAt(params, {"context", "only"});
  List actions;
  for (const Problem& problem :
       only.isNull() || lists(only, "quickfix") ? workspace_->problemsIn(file) : std::vector<Problem>()) {
    const Value diagnostic = diagnosticOf(problem);
    // Neovim asks about the cursor alone, and names the diagnostics of its line.
    const Value& named = valueAt(params, {"context", "diagnostics"});
    const bool isNamed =
        named.kind() == Value::Kind::list && std::ranges::any_of(named.items(), [&](const Value& one) {
          return valueAt(one, {"message"}) == problem.message && problem.range.begin.line == asked.begin.line;
        });
    if (problem.fix.empty() || (!isNamed && (problem.range.end < asked.begin || asked.end < problem.range.begin)))
      continue;
    actions.emplace_back(Map{{"title", "Change to " + quote(problem.fix)},
                             {"kind", "quickfix"},
                             {"isPreferred", true},
                             {"diagnostics", List{diagnostic}},
                             {"edit", workspaceEdit({{file, {textEdit(problem.range, problem.fix)}}})}});
  }
  return actions;
}

Value Answers::prepareRename(const File& file, const Value& params) {
  const std::optional<Subject> subject = workspace_->renamable(file, positionIn(params));
  return subject ? Map{{"range", rangeOf(subject->range)}, {"placeholder", subject->thing.name}} : Value();
}

Value Answers::rename(const File& file, const Value& params) {
  Renaming renaming = workspace_->rename(file, positionIn(params),
                                         required(params, {"newName"}, Value::Kind::text).as<std::string_view>(),
                                         valueAt(initialize_, {"initializationOptions", "addWas"}) != false);
  const bool annotates = capability({"workspace", "workspaceEdit", "documentChanges"}) == true &&
                         !capability({"workspace", "workspaceEdit", "changeAnnotationSupport"}).isNull();
  std::map<File, List> edits;
  std::vector<std::string> left;
  for (const auto& [own, changes] : renaming.changes) {
    for (const auto& [range, text, why] : changes) {
      Map edit = textEdit(range, text);
      if (annotates) edit.emplace_back("annotationId", annotationIds.at(static_cast<std::size_t>(why)));
      if (annotates || why != Why::doubt) {
        edits[own].emplace_back(std::move(edit));
      } else if (left.size() <= 10) {
        left.push_back(left.size() < 10
                           ? formatted("{}:{}", documents_->shortNameOf(pathText(own)), range.begin.line + 1)
                           : "and more");
      }
    }
  }
  if (!left.empty())
    renaming.cautions.push_back(formatted(
        "Plain text with the old name may mean something else, and is left as it is: {}.", joined(left, ", ")));
  if (!renaming.cautions.empty())
    connection_->notify("window/showMessage", Map{{"type", 2}, {"message", joined(renaming.cautions, " ")}});
  Map result = workspaceEdit(edits);
  if (annotates) result.emplace_back("changeAnnotations", annotations());
  return result;
}

}  // namespace rondel::detail::lsp

#include "library/definitions.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t deepestInheritance = 256;
constexpr std::uint64_t mostAlike = 1'000'000;

/// One entry of a file's `prefabs`: a definition or a patch.
struct Entry {
  Json json;
  bool patch = false;
  std::optional<bool> abstract;
  std::optional<std::string_view> doc;
  std::vector<Json> parents;
  Edits edits;
  bool incomplete = false;
  std::optional<std::size_t> definition;
  Json children;
  std::vector<Json> was;
};

Entry readEntry(Json json, const ComponentNames& names, const ValueReader& values) {
  const Reader& reader = values.reader();
  const std::size_t errors = reader.report().errors();
  const auto [components, extends, abstract, patch, doc, children, was] =
      reader.keys(json, "a prefab", "components", "extends", "abstract", "patch", "doc", "children", "was");
  Entry entry{json,
              reader.boolean(patch, "\"patch\"").value_or(false),
              reader.boolean(abstract, "\"abstract\""),
              reader.text(doc, "\"doc\""),
              reader.texts(extends, "\"extends\""),
              {},
              false,
              {},
              children,
              reader.texts(was, "\"was\"")};
  if (!entry.patch) reader.defines({NameKind::prefab}, json, was);
  if (entry.patch) reader.report().mention({NameKind::prefab}, json.key(), json.keyPlace(), Mention::Role::patch);
  entry.incomplete = reader.report().errors() != errors || (components && !components.isObject());
  entry.edits = readEdits(components, names, values);
  for (ComponentEdit& edit : entry.edits) edit.isPatch = entry.patch;
  if (trimmed(json.key()).empty()) reader.report().error(json.keyPlace(), "a prefab needs a name");
  return entry;
}

void markAsPatch(std::vector<Definition::Child>& children) {
  for (Definition::Child& child : children) {
    child.isPatch = true;
    for (ComponentEdit& edit : child.edits) edit.isPatch = true;
    markAsPatch(child.children);
  }
}

/// Adds what an entry says to its prefab.
void join(Entry& entry, Definition& definition, const Definitions& all, const ComponentNames& components,
          const ValueReader& values) {
  definition.abstract = entry.abstract.value_or(definition.abstract);
  if (entry.doc && (!entry.patch || definition.doc.empty())) definition.doc = *entry.doc;
  definition.incomplete = definition.incomplete || entry.incomplete || !components.isComplete();
  definition.edits.push_back(std::move(entry.edits));
  std::vector<Definition::Child> children = all.readChildren(entry.children, components, values);
  if (entry.patch) markAsPatch(children);
  std::ranges::move(children, std::back_inserter(definition.children));
  for (const Json name : entry.was) definition.was.emplace_back(name.text(), name.place());
  for (const Json parent : entry.parents) {
    const std::optional<std::size_t> index = all.match(values.reader(), parent.text(), parent.place());
    if (index) definition.parents.push_back({*index, parent.place()});
    definition.incomplete = definition.incomplete || !index;
  }
}

/// A prefab whose parents are being followed.
struct Visit {
  std::size_t prefab = 0;
  std::size_t nextParent = 0;
};

std::string showCycle(const std::deque<Definition>& definitions, const std::vector<Visit>& path, std::size_t start) {
  const auto first = std::ranges::find(path, start, &Visit::prefab);
  std::string text;
  for (auto visit = first; visit != path.end() && visit - first < 20; ++visit)
    text += quote(definitions[visit->prefab].name.view()) + " extends ";
  return text + (path.end() - first > 20 ? "... extends " : "") + quote(definitions[start].name.view());
}

}  // namespace

Definitions::Definitions(std::span<const Json> sections, const ComponentNames& components, const ValueReader& values)
    : complete_(components.isComplete()) {
  const Reader& reader = values.reader();
  std::deque<Entry> entries;
  for (const Json section : sections) {
    if (!reader.isObject(section, "\"prefabs\"")) continue;
    for (const Json member : section) entries.push_back(readEntry(member, components, values));
  }

  for (Entry& entry : entries) {
    if (entry.patch) continue;
    const std::string_view name = entry.json.key();
    if (const auto first = names_.find(name)) {
      reader.report().error(entry.json.keyPlace(),
                            formatted("the prefab {} is already defined at {}; to change that one, add \"patch\": true",
                                      quote(name), definitions_[*first].place.location().str()));
    } else {
      entry.definition = names_.add(definitions_.emplace_back(Definition{name, entry.json.keyPlace()}).name.view());
    }
  }
  // A patch may load before its prefab does, and still applies after that one's own edits.
  std::ranges::stable_partition(entries, [](const Entry& entry) { return !entry.patch; });
  for (Entry& entry : entries) {
    if (entry.patch) entry.definition = match(reader, entry.json.key(), entry.json.keyPlace());
    if (!entry.definition) continue;
    join(entry, definitions_[*entry.definition], *this, components, values);
  }
}

std::vector<Definition::Child> Definitions::readChildren(Json list, const ComponentNames& components,
                                                         const ValueReader& values) const {
  const Reader& reader = values.reader();
  std::vector<Definition::Child> all;
  if (!reader.isList(list, "\"children\"")) return all;
  for (const Json item : list) {
    if (!item.isText() && !item.isObject()) {
      reader.mismatch(item, "a child", R"(a prefab's name, or an object such as {"extends": "sword", "as": "weapon"})");
      continue;
    }
    const auto [extends, as, count, edits, children, kind, doc] =
        item.isText() ? std::array<Json, 7>{item}
                      : reader.keys(item, "a child", "extends", "as", "count", "components", "children", "kind", "doc");
    Definition::Child& child =
        all.emplace_back(Definition::Child{item.place(), reader.text(as, "\"as\"").value_or("")});
    if (as && as.isText() && (trimmed(as.text()).empty() || as.text().find_first_of("./") != std::string_view::npos))
      reader.report().error(
          as.place(), formatted("{} cannot be a role: a role is not empty, and has no dot or slash", quote(as.text())));
    if (as && as.isText()) values.noteRole(as, list);
    if (const auto number = reader.whole(count, "\"count\"", 0, mostAlike)) child.count = number->as<std::uint32_t>();
    if (const auto name = reader.text(kind, "\"kind\"")) child.kind = *name;
    if (child.kind) reader.report().mention({NameKind::prefab}, kind.text(), kind.place(), Mention::Role::likely);
    child.isName = item.isText();
    for (const Json parent : reader.texts(extends, "\"extends\"")) {
      const std::optional<std::size_t> index = match(reader, parent.text(), parent.place());
      if (index) child.parents.push_back({*index, parent.place()});
      child.incomplete = child.incomplete || !index;
    }
    child.edits = readEdits(edits, components, values);
    child.children = readChildren(children, components, values);
  }
  return all;
}

std::optional<std::size_t> Definitions::match(const Reader& reader, std::string_view typed, Place place) const {
  return complete_ ? reader.match(typed, place, names_, "prefab", {NameKind::prefab})
                   : reader.lookUp(typed, place, names_, {NameKind::prefab});
}

std::vector<std::size_t> Definitions::order(Report& report) {
  enum class Mark : std::uint8_t { unseen, open, done };
  std::vector<Mark> marks(definitions_.size());
  std::vector<std::size_t> levels(definitions_.size());
  std::vector<std::size_t> order;
  std::vector<Visit> path;
  for (std::size_t root = 0; root < definitions_.size(); ++root) {
    if (marks[root] == Mark::unseen) path.push_back({root});
    while (!path.empty()) {
      Visit& visit = path.back();
      Definition& definition = definitions_[visit.prefab];
      marks[visit.prefab] = Mark::open;
      if (visit.nextParent == definition.parents.size()) {
        marks[visit.prefab] = Mark::done;
        order.push_back(visit.prefab);
        path.pop_back();
        continue;
      }
      const Definition::Parent parent = definition.parents[visit.nextParent];
      if (marks[parent.index] == Mark::unseen) {
        path.push_back({parent.index});
        continue;
      }
      if (marks[parent.index] == Mark::open) {
        report.error(parent.place, "a cycle of inheritance: " + showCycle(definitions_, path, parent.index));
      } else {
        levels[visit.prefab] = std::max(levels[visit.prefab], levels[parent.index] + 1);
        if (levels[parent.index] == deepestInheritance) {
          report.error(parent.place, formatted("{} inherits through more than the limit of {} levels",
                                               quote(definition.name.view()), deepestInheritance));
        }
      }
      if (marks[parent.index] == Mark::open || levels[parent.index] >= deepestInheritance) {
        definition.parents.erase(definition.parents.begin() + static_cast<std::ptrdiff_t>(visit.nextParent));
        definition.incomplete = true;
      } else {
        ++visit.nextParent;
      }
    }
  }
  return order;
}

std::vector<std::size_t> Lineage::add(std::size_t prefab) {
  std::vector<std::size_t> added;
  visit(prefab, added);
  return added;
}

void Lineage::visit(std::size_t prefab, std::vector<std::size_t>& added) {
  if (std::exchange(visited_[prefab], stamp_) == stamp_) return;
  for (const Definition::Parent& parent : (*definitions_)[prefab].parents) visit(parent.index, added);
  added.push_back(prefab);
}

}  // namespace rondel::detail

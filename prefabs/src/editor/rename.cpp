#include "editor/rename.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>

#include "editor/positions.hpp"
#include "editor/uses.hpp"
#include "editor/was_edits.hpp"
#include "format.hpp"
#include "letters.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

using Why = Renaming::Change::Why;

const Mention* definitionOf(const Analysis& names, const NameKey& key) {
  const auto found = std::ranges::find_if(
      names.mentions(), [&](const Mention& one) { return one.key == key && one.role == Mention::Role::definition; });
  return found != names.mentions().end() ? &*found : nullptr;
}

std::string placeText(const Source& source, std::uint32_t offset) { return Place{&source, offset}.location().str(); }

/// It must stand as it is in any string, cell or path, where it needs no escape and makes no formula.
void requireFit(NameKind kind, std::string_view name) {
  const bool isAnyText = kind == NameKind::prefab || kind == NameKind::choice || kind == NameKind::measure;
  if (!isAnyText && !isName(name))
    throw Error(formatted("{} cannot be this name: use letters, digits and _, with no digit first", quote(name)));
  if (name.empty() || trimmed(name) != name || plain(name) != name ||
      name.find_first_of("\"'\\,;|") != std::string_view::npos || name.find_first_of("=+-@#[{$") == 0)
    throw Error(formatted(R"({} cannot be a new name: use no outer spaces, none of " ' \ , ; | and no sign first)",
                          quote(name)));
}

/// The thing that saves take `name` for, if that is none's present name. Empty if there is none.
Symbol heirOf(const Registry& registry, NameScope scope, Symbol name) {
  if (scope.kind == NameKind::prefab)
    return renamedPrefab(registry, name) != name ? renamedPrefab(registry, name) : Symbol();
  for (const TypePtr& type : registry.components()) {
    if (scope.kind == NameKind::component && std::ranges::count(type->was, name) != 0) return type->name;
    for (const Field& field : type->fields) {
      if (scope.kind == NameKind::field && type->name == scope.owner && std::ranges::count(field.was, name) != 0)
        return field.name;
    }
  }
  return {};
}

bool isSaved(NameKind kind) {
  return kind == NameKind::component || kind == NameKind::field || kind == NameKind::prefab;
}

void requireFree(const Registry& registry, const NameKey& key, Symbol name) {
  const Symbol heir = heirOf(registry, key.scope, name);
  if (!heir.empty() && heir != key.name)
    throw Error(formatted("{} was called {}, and older saves would mix the two up: choose another name",
                          quote(heir.view()), quote(name.view())));
  const std::string whole =
      key.scope.kind == NameKind::field ? formatted("{}.{}", key.scope.owner.view(), name.view()) : name.str();
  if (isSaved(key.scope.kind) && isRetired(registry, whole))
    throw Error(formatted("{} is retired, and older saves would mix the two up: choose another name", quote(whole)));
}

/// A mistake ends the check of its statement, and so may hide a use of the name.
void requireNoneHidden(const Analysis& names, std::string_view name) {
  for (const auto& [source, isBroken] : names.log.files) {
    const std::string_view text = source->text();
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
      const bool isWhole =
          nameSize(text.substr(at + name.size(), 1)) == 0 && (at == 0 || nameSize(text.substr(at - 1, 1)) == 0);
      const std::size_t line = text.substr(0, at).rfind('\n') + 1;
      if (!isWhole || names.mentionAt(*source, at) != nullptr ||
          trimmed(text.substr(line, at - line)).starts_with("//"))
        continue;
      const Diagnostic& first =
          *std::ranges::find(names.diagnostics, Diagnostic::Severity::error, &Diagnostic::severity);
      throw Error(formatted("a mistake may hide a use of {} at {}. Mend this first: {}: {}", quote(name),
                            placeText(*source, static_cast<std::uint32_t>(at)), first.where.str(), first.message));
    }
  }
}

/// Which of a load's mentions mean the same: for each, in the order of the text, the number of the first like it.
struct Meanings {
  explicit Meanings(const Analysis& names) : errors(names.errors()) {
    std::map<NameKey, std::size_t> first;
    for (const NameLog::File& file : names.log.files) {
      for (const Mention& one : names.mentionsIn(*file.source)) {
        if (one.role > Mention::Role::use) continue;
        numbers.push_back(first.emplace(one.key, numbers.size()).first->second);
        places.push_back({one.source, one.begin});
      }
    }
    for (const Diagnostic& diagnostic : names.diagnostics) messages.insert(diagnostic.message);
  }

  std::size_t errors;
  std::set<std::string> messages;
  std::vector<std::size_t> numbers;
  /// Good for as long as the names are.
  std::vector<Place> places;
};

void requireSameMeanings(const Meanings& before, const Analysis& renamed, std::string_view name) {
  const Meanings after(renamed);
  for (const Diagnostic& diagnostic :
       after.errors > before.errors ? std::span(renamed.diagnostics) : std::span<const Diagnostic>()) {
    if (diagnostic.severity == Diagnostic::Severity::error && !before.messages.contains(diagnostic.message))
      throw Error(formatted("with the name {}, the files would not load: {}: {}", quote(name), diagnostic.where.str(),
                            diagnostic.message));
  }
  const auto differs =
      static_cast<std::size_t>(std::ranges::mismatch(after.numbers, before.numbers).in1 - after.numbers.begin());
  if (after.numbers == before.numbers && after.errors <= before.errors) return;
  throw Error(formatted("{} means something else{}: choose another name", quote(name),
                        differs < after.places.size() ? " at " + after.places[differs].location().str() : ""));
}

/// Handlers that tie run in the order of their components' names.
void cautionOfTies(const Library& library, Symbol component, Symbol name, std::set<std::string>& cautions) {
  for (const Prefab& prefab : library.prefabs()) {
    const Prefab::Part* own = prefab.findPart(component);
    for (const Prefab::Part& other : own != nullptr ? prefab.parts() : std::span<const Prefab::Part>()) {
      const TypeInfo& type = *other.value.type();
      if (&other == own || (type.name < component) == (type.name < name)) continue;
      for (const HandlerInfo& mine : own->value.type()->handlers) {
        const auto ties = [&](const HandlerInfo& theirs) {
          return theirs.keyword == mine.keyword &&
                 priorityOf(theirs, other.priorities) == priorityOf(mine, own->priorities);
        };
        if (std::ranges::any_of(type.handlers, ties))
          cautions.insert(formatted("{} now runs {} {} on {}, as the two have one priority and ties go by name.",
                                    name.view(), name < type.name ? "before" : "after", type.name.view(),
                                    quote(mine.keyword.view())));
      }
    }
  }
}

class Renamer {
 public:
  Renamer(Loads& loads, const Mention& mention, std::string_view name, bool addsWas)
      : loads_(&loads), key_(mention.key), name_(name), addsWas_(addsWas && isSaved(key_.scope.kind)) {}

  Renaming plan(const Analysis& home, const Mention& mention) {
    const Uses uses = findUses(*loads_, home, mention, [this](const Analysis& names) { look(names); });
    for (const auto& [where, use] : uses.all) {
      if (isBuiltInFile(where.first) && use.role <= Mention::Role::use)
        throw Error(formatted("the built-in library {} has the name {}, and cannot be changed", pathText(where.first),
                              quote(key_.name.view())));
      if (!isBuiltInFile(where.first))
        edits_[where.first].push_back(
            {{use.source, use.bytes, name_.str()}, use.role == Mention::Role::doubtful ? Why::doubt : Why::name});
    }
    Renaming renaming;
    Texts texts = loads_->texts();
    for (auto& [path, edits] : edits_) texts[path] = apply(edits, renaming.changes[path]);
    for (std::size_t index = 0; index < uses.plans.size(); ++index)
      requireSameMeanings(meanings_[index], *Analysis::of(loads_->registry, uses.plans[index], texts), name_.view());
    cautionOfSaves(uses);
    renaming.cautions.assign(cautions_.begin(), cautions_.end());
    return renaming;
  }

 private:
  struct Planned : SourceEdit {
    Why why;
  };

  /// Tells of what saves may hold, and no `was` reaches.
  void cautionOfSaves(const Uses& uses) {
    const std::string old = quote(key_.name.view());
    const auto isText = [](const auto& use) { return use.second.role == Mention::Role::likely; };
    if (key_.scope.kind == NameKind::choice)
      cautions_.insert(
          formatted("A save that holds the word {} will not open, unless the game's migrate changes it.", old));
    else if (key_.scope.kind == NameKind::keyword)
      cautions_.insert(
          formatted("A save that holds a $priority for {} loses it, unless the game's migrate changes it.", old));
    else if (std::ranges::any_of(uses.all, isText))
      cautions_.insert(formatted(
          "Where a save holds {} as plain text or as a map's key, it stays, unless the game's migrate changes it.",
          old));
  }

  void look(const Analysis& names) {
    const Texts open = loads_->texts();
    for (const auto& [source, isBroken] : names.log.files) {
      const std::filesystem::path& file = names.files.at(source.get());
      const auto read = names.texts.find(file);
      const bool isStandIn =
          read != names.texts.end() ? !open.contains(file) || open.at(file) != read->second : open.contains(file);
      if (isStandIn) throw Error(formatted("{} cannot be read as it is now: mend that first", pathText(file)));
    }
    if (names.errors() != 0) requireNoneHidden(names, key_.name.view());
    requireFree(names.library.registry(), key_, name_);
    meanings_.emplace_back(names);
    if (key_.scope.kind == NameKind::component) cautionOfTies(names.library, key_.name, name_, cautions_);

    const Mention* definition = addsWas_ ? definitionOf(names, key_) : nullptr;
    if (definition == nullptr || !withWas_.emplace(names.files.at(definition->source), definition->begin).second)
      return;
    for (const SourceEdit& edit : editsForWas(names.log, *definition, name_.view()))
      edits_[names.files.at(edit.source.get())].push_back({edit, Why::saves});
  }

  /// Gives the file's text with all but the doubtful ones made.
  static std::shared_ptr<const std::string> apply(std::vector<Planned>& edits, std::vector<Renaming::Change>& changes) {
    std::ranges::stable_sort(edits, {},
                             [](const Planned& edit) { return std::pair(edit.bytes.begin, edit.bytes.end); });
    const Source& source = *edits.front().source;
    std::string text;
    std::size_t done = 0;
    for (const Planned& edit : edits) {
      changes.push_back({rangeIn(source, edit.bytes), edit.text, edit.why});
      if (edit.why == Why::doubt) continue;
      text.append(source.text().substr(done, edit.bytes.begin - done)).append(edit.text);
      done = edit.bytes.end;
    }
    return std::make_shared<const std::string>(text.append(source.text().substr(done)));
  }

  Loads* loads_;
  NameKey key_;
  Symbol name_;
  bool addsWas_;
  /// For each load that has the name, as it is now.
  std::vector<Meanings> meanings_;
  std::map<std::filesystem::path, std::vector<Planned>> edits_;
  std::set<Uses::Where> withWas_;
  std::set<std::string> cautions_;
};

}  // namespace

void requireRenamable(const Registry& base, const Analysis& names, const Mention& mention) {
  const NameKind kind = mention.key.scope.kind;
  const std::string name = quote(mention.key.name.view());
  const Mention* definition = definitionOf(names, mention.key);
  // A keyword needs no declaration, and a file's may only add to one of C++.
  const bool mayBeBoth = kind == NameKind::keyword || kind == NameKind::value;
  if (isFromCode(base, mention.key) && (definition == nullptr || mayBeBoth))
    throw Error(formatted("{} comes from C++, so it cannot be renamed here", name));
  if (kind == NameKind::word || kind == NameKind::key || (kind == NameKind::choice && mention.key.scope.owner.empty()))
    throw Error(formatted("{} is data, and no name: rules may work it out, so its uses cannot all be found", name));
  if (definition == nullptr && kind != NameKind::keyword)
    throw Error(formatted("{} is not defined in any of these files: it comes from C++, or from a save", name));
  if (definition != nullptr && isBuiltInFile(names.files.at(definition->source)))
    throw Error(
        formatted("{} comes from the built-in library {}, so it cannot be renamed", name, definition->source->file()));
}

Renaming planRenaming(Loads& loads, const Analysis& names, const Mention& mention, std::string_view name,
                      bool addsWas) {
  requireRenamable(loads.registry, names, mention);
  if (mention.key.name == name) return {};
  requireFit(mention.key.scope.kind, name);
  if (isFromCode(loads.registry, {mention.key.scope, name}))
    throw Error(formatted("{} is a name from C++ already: choose another", quote(name)));
  return Renamer(loads, mention, name, addsWas).plan(names, mention);
}

}  // namespace rondel::detail

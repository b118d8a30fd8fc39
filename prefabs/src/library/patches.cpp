#include "library/patches.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/tables.hpp"
#include "text/json_tree.hpp"

namespace rondel::detail {
namespace {

using ValueKind = Value::Kind;

/// Its "patch". In a table, any other value than true is data.
Json markOf(Json definition, bool isTable) {
  const Json mark = memberLike(definition, "patch");
  return mark && (!isTable || mark.value() == true) ? mark : Json();
}

bool isOperator(std::string_view key) {
  return key == "$add" || key == "$multiply" || key == "$append" || key == "$remove" || key == "$set";
}

bool hasOperator(const JsonTree& patch) { return std::ranges::any_of(patch.items, isOperator, &JsonTree::key); }

bool areEqual(const JsonTree& a, const JsonTree& b) {
  return a.kind == b.kind && a.scalar == b.scalar &&
         std::ranges::equal(a.items, b.items,
                            [](const auto& x, const auto& y) { return x.key == y.key && areEqual(x, y); });
}

void replace(JsonTree& old, JsonTree with) {
  with.key = std::move(old.key);
  old = std::move(with);
}

void dropNulls(JsonTree& tree) {
  if (tree.kind != ValueKind::map) return;
  std::erase_if(tree.items, [](const JsonTree& item) { return item.kind == ValueKind::null; });
  for (JsonTree& item : tree.items) dropNulls(item);
}

/// What is removed stays as a null, so that a second patch may remove it too.
class Patcher {
 public:
  explicit Patcher(Report& report) : report_(&report) {}

  void merge(JsonTree& old, JsonTree patch) {
    if (hasOperator(patch)) {
      operate(old, std::move(patch));
    } else if (old.kind == ValueKind::map && patch.kind == ValueKind::map) {
      mergeMembers(old, std::move(patch), &Patcher::merge);
    } else {
      replace(old, std::move(patch));
    }
  }

  void mergeFunction(JsonTree& old, JsonTree patch) {
    // A block in a `.rules` file is the whole of the function.
    if (const JsonTree* block = patch.find("do"); block != nullptr && block->spelling == Document::Spelling::bare)
      std::erase_if(old.items, [](const JsonTree& item) { return folded(item.key) == "returns"; });
    mergeMembers(old, std::move(patch), &Patcher::overwrite);
  }

  void mergeComponent(JsonTree& old, JsonTree patch) {
    for (JsonTree& member : patch.items) {
      const std::string key = folded(member.key);
      JsonTree* own = old.find(key);
      if (own == nullptr)
        own = &old.add(member.key, {key == "fields" ? Value(Value::Map()) : Value(), member.keyPlace});
      if (key == "fields" && own->kind == ValueKind::map && member.kind == ValueKind::map) {
        mergeMembers(*own, std::move(member), &Patcher::mergeField);
      } else if (own->kind == ValueKind::list && member.kind == ValueKind::list) {
        std::ranges::move(member.items, std::back_inserter(own->items));
      } else {
        replace(*own, std::move(member));
      }
    }
  }

 private:
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it stands beside the other ways to merge.
  void overwrite(JsonTree& old, JsonTree patch) { replace(old, std::move(patch)); }

  /// A new default keeps the field's range and its other options.
  void mergeField(JsonTree& old, JsonTree patch) {
    if (old.kind == ValueKind::null || patch.kind == ValueKind::null) return merge(old, std::move(patch));
    for (JsonTree* declaration : {&old, &patch}) {
      if (declaration->kind == ValueKind::map && !hasOperator(*declaration)) continue;
      JsonTree options(Value::Map(), declaration->place);
      options.keyPlace = declaration->keyPlace;
      options.add("default", *declaration);
      replace(*declaration, std::move(options));
    }
    merge(old, std::move(patch));
  }

  void mergeMembers(JsonTree& old, JsonTree patch, void (Patcher::*mergeOne)(JsonTree&, JsonTree)) {
    std::map<std::string, std::size_t> places;
    for (const JsonTree& item : old.items) places.emplace(item.key, places.size());
    for (JsonTree& member : patch.items) {
      if (const auto known = places.find(member.key); known != places.end()) {
        (this->*mergeOne)(old.items[known->second], std::move(member));
      } else if (member.kind == ValueKind::null || hasOperator(member)) {
        std::vector<std::string_view> keys;
        for (const auto& place : places) keys.emplace_back(place.first);
        report_->error(member.keyPlace, formatted("cannot {} {}: it is not there{}",
                                                  member.kind == ValueKind::null ? "remove" : "change",
                                                  quote(member.key), report_->hint(member.key, keys)));
      } else {
        old.items.push_back(std::move(member));
      }
    }
  }

  void operate(JsonTree& old, JsonTree patch) {
    JsonTree& operand = patch.items.front();
    const std::string verb = operand.key;
    const ValueKind needs = verb == "$add" || verb == "$multiply" ? ValueKind::number : ValueKind::list;
    if (patch.items.size() > 1) {
      report_->error(patch.place, "give one of $add, $multiply, $append, $remove and $set, with nothing beside it");
    } else if (verb == "$set") {
      replace(old, std::move(operand));
    } else if (old.kind == ValueKind::null) {
      return;  // Another patch has removed it.
    } else if (old.kind != needs || operand.kind != needs) {
      report_->error(operand.keyPlace, formatted("{0} needs {1}, and changes only {1}", verb,
                                                 needs == ValueKind::list ? "a list" : "a number"));
    } else if (needs == ValueKind::number) {
      const auto a = old.scalar.as<double>();
      const auto b = operand.scalar.as<double>();
      const double result = verb == "$add" ? a + b : a * b;
      if (!std::isfinite(result)) report_->error(operand.keyPlace, "the result is too large for a number");
      replace(old, {std::isfinite(result) ? result : 0, operand.keyPlace});
    } else if (verb == "$append") {
      std::ranges::move(operand.items, std::back_inserter(old.items));
    } else {
      for (const JsonTree& gone : operand.items)
        std::erase_if(old.items, [&](const auto& item) { return areEqual(item, gone); });
    }
  }

  Report* report_;
};

/// Finds the values that patches set, by paths such as "orc.Life.max".
class Rivals {
 public:
  Rivals(bool areTables, Report& report) : areTables_(areTables), report_(&report) {}

  void add(Json json, const std::string& path, int depth) {
    const bool isEdit = json.isObject() && json.size() != 0 && isOperator(json.begin().key());
    if (json.isObject() && !isEdit) {
      // To go into something undoes its removal.
      if (const auto earlier = setters_.find(path); earlier != setters_.end() && earlier->second.isNull())
        lose(earlier, json);
      for (const Json member : json) addMember(member, path, depth);
      return;
    }
    if (!isEdit || json.begin().key() == "$set") {
      if (const auto earlier = setters_.find(path); earlier != setters_.end()) lose(earlier, json);
      for (auto inner = setters_.lower_bound(path + '.');
           inner != setters_.end() && inner->first.starts_with(path + '.');)
        lose(inner++, json);
    }
    setters_.emplace(path, json);
  }

 private:
  using Setters = std::map<std::string, Json>;

  void addMember(Json member, const std::string& path, int depth) {
    const std::string key = folded(member.key());
    if (depth == 0 && key == "patch") return;
    const bool isOwnKey = depth == 0 && !areTables_;
    const bool addsUp = key == "rules" || key == "modifiers" || key == "children" || key == "extends" || key == "was";
    if (isOwnKey && (addsUp || key == "doc")) return;
    const bool isSilent =
        isOwnKey ? key == "components" || key == "fields" : !areTables_ && depth == 2 && key == "default";
    add(member, isSilent ? path : path + '.' + std::string(member.key()), depth + 1);
  }

  void lose(Setters::iterator earlier, Json winner) {
    const auto shown = [](Json json) { return json.isNull() ? "a removal" : json.value().str(); };
    if (earlier->second.place().source != winner.place().source) {
      const std::string outcome =
          shown(winner) == shown(earlier->second)
              ? "The two agree"
              : formatted("This patch loads later, and wins: {} in place of {}", shown(winner), shown(earlier->second));
      report_->note(winner.keyPlace(), formatted("{} is also patched at {}. {}", earlier->first,
                                                 earlier->second.keyPlace().location().str(), outcome));
    }
    setters_.erase(earlier);
  }

  bool areTables_;
  Report* report_;
  Setters setters_;
};

/// Calls `visit(definition)` for each member of each section.
template <class Visit>
void forMembers(std::span<const Json> sections, Visit visit) {
  for (const Json section : sections) {
    if (!section || !section.isObject()) continue;
    for (const Json member : section) visit(member);
  }
}

/// Tells an editor of the names in a patch that joining it loses. Returns whether the patch is to be obeyed.
bool mentionPatch(Json patch, Patched what, NameLog& log) {
  constexpr std::array kinds{NameKind::component, NameKind::table, NameKind::function};
  log.mention({kinds.at(static_cast<std::size_t>(what))}, patch.key(), patch.keyPlace(), Mention::Role::patch);
  if (const Json fields = what == Patched::component ? memberLike(patch, "fields") : Json();
      fields && fields.isObject()) {
    for (const Json field : fields)
      log.mention({NameKind::field, patch.key()}, field.key(), field.keyPlace(), Mention::Role::patch);
  }
  if (what == Patched::table) lang::mentionTable(patch, log);
  const auto file =
      static_cast<std::size_t>(std::ranges::find(log.patchFiles, patch.keyPlace().source) - log.patchFiles.begin());
  if (file == log.patchFiles.size()) log.patchFiles.push_back(patch.keyPlace().source);
  return file < log.mostPatchFiles;
}

}  // namespace

std::unique_ptr<Document> joinPatches(std::span<const Json> sections, Patched what, const Reader& reader,
                                      bool isComplete) {
  const bool isTable = what == Patched::table;
  const std::string_view noun = std::array{"component", "table", "function"}.at(static_cast<std::size_t>(what));
  bool hasMarks = false;
  forMembers(sections, [&](Json member) { hasMarks = hasMarks || markOf(member, isTable); });
  if (!hasMarks) return nullptr;

  for (const Json section : sections) (void)reader.isObject(section, formatted("\"{}s\"", noun));
  std::deque<JsonTree> definitions;
  std::deque<JsonTree> patches;
  Names names;
  forMembers(sections, [&](Json member) {
    const Json mark = markOf(member, isTable);
    const bool isPatch = reader.boolean(mark, "\"patch\"").value_or(false);
    if (NameLog* log = reader.report().log; isPatch && log != nullptr && !mentionPatch(member, what, *log)) return;
    JsonTree& tree = (isPatch ? patches : definitions).emplace_back(member);
    if (mark) std::erase_if(tree.items, [&](const JsonTree& item) { return item.key == mark.key(); });
    if (!isPatch) names.add(member.key());
  });

  Patcher patcher(reader.report());
  std::set<JsonTree*> patched;
  for (JsonTree& patch : patches) {
    const std::optional<std::size_t> index = reader.lookUp(patch.key, patch.keyPlace, names);
    if (!index) {
      // A probe has no other file than the one that is being typed in.
      if (reader.report().isProbe())
        definitions.push_back(std::move(patch));
      else if (isComplete)
        reader.report().error(patch.keyPlace,
                              formatted("cannot patch the {} {}: no file of this load defines it{}", noun,
                                        quote(patch.key), reader.report().hint(patch.key, names.all())));
      continue;
    }
    JsonTree& old = definitions[*index];
    if (isTable ? old.kind == ValueKind::text || patch.items.empty() : old.kind != ValueKind::map) continue;
    if (!isTable) patched.insert(&old);
    constexpr std::array ways{&Patcher::mergeComponent, &Patcher::merge, &Patcher::mergeFunction};
    (patcher.*ways.at(static_cast<std::size_t>(what)))(old, std::move(patch));
  }

  DocumentBuilder builder({});
  for (JsonTree& definition : definitions) {
    if (patched.contains(&definition)) dropNulls(definition);
    builder.add(definition);
  }
  return builder.finish();
}

void noteRivalPatches(std::span<const Json> sections, bool areTables, Report& report) {
  Rivals rivals(areTables, report);
  forMembers(sections, [&](Json member) {
    if (const Json mark = memberLike(member, "patch"); mark && mark.value() == true)
      rivals.add(member, std::string(member.key()), 0);
  });
}

}  // namespace rondel::detail

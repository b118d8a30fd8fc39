#include "library/settings.hpp"

#include <algorithm>
#include <deque>
#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "letters.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

/// Whether a path is that key, or goes on after it.
bool startsWithKey(std::string_view path, std::string_view key) {
  return path.starts_with(key) &&
         (path.size() == key.size() || std::string_view(".[]").find(path[key.size()]) != std::string::npos);
}

std::string_view firstKey(std::string_view path) { return path.substr(0, path.find_first_of(".[]")); }

/// What follows a key, and the dot or the brackets after that.
std::string_view afterKey(std::string_view path, std::string_view key) {
  return path.substr(std::min(path.find_first_not_of(".[]", key.size()), path.size()));
}

/// The member or the item that a path starts with. A key may have dots too.
JsonTree* partOf(JsonTree& whole, std::string_view path) {
  if (whole.kind == Value::Kind::list) {
    const std::optional<std::size_t> index = parseExactly<std::size_t>(firstKey(path));
    return index && *index < whole.items.size() ? &whole.items[*index] : nullptr;
  }
  JsonTree* longest = nullptr;
  for (JsonTree& member : whole.items) {
    if (startsWithKey(path, member.key) && (longest == nullptr || member.key.size() > longest->key.size()))
      longest = &member;
  }
  return longest;
}

/// The type by which to read what takes a constant's place. A map and a list of lists are written as JSON.
const FieldType& typeLike(const JsonTree& old, std::string_view written) {
  using enum Value::Kind;
  if (old.kind == number) return fieldType<double>;
  if (old.kind == boolean) return fieldType<bool>;
  if (old.kind == text) return fieldType<std::string>;
  const bool looksLikeNumbers = std::ranges::all_of(cellItems(written), Numerals::isNumber);
  const Value::Kind item = !old.items.empty() ? old.items.front().kind : looksLikeNumbers ? number : text;
  if (old.kind != list || item == list || item == map) return fieldType<std::map<std::string, double>>;
  return item == number ? fieldType<std::vector<double>>
         : item == text ? fieldType<std::vector<std::string>>
                        : fieldType<std::vector<bool>>;
}

/// A prefab's name may have dots too, so it ends at the first that a component follows.
std::size_t endOfPrefab(std::string_view path, const ComponentNames& components) {
  for (std::size_t dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
    const std::string_view rest = path.substr(dot + 1);
    if (components.has(rest.substr(0, rest.find('.')))) return dot;
  }
  return path.find('.');
}

bool defines(std::span<const Json> sections, std::string_view name) {
  return std::ranges::any_of(sections,
                             [&](Json section) { return static_cast<bool>(memberLike(section, folded(name))); });
}

JsonTree& memberOf(JsonTree& object, std::string_view key, const Value& initial, Place place) {
  const auto found = std::ranges::find(object.items, key, &JsonTree::key);
  return found != object.items.end() ? *found : object.add(key, {initial, place});
}

/// The patch of a prefab, or of its child if the name goes on with roles: "mage/bolt".
JsonTree& patchFor(JsonTree& prefabs, std::string_view name, std::span<const Json> sections, Place place) {
  const std::size_t slash = name.rfind('/');
  if (slash == std::string::npos || std::ranges::count(name, '/') > 16 || defines(sections, name))
    return memberOf(prefabs, name, Value::Map{{"patch", true}}, place);
  JsonTree& children =
      memberOf(patchFor(prefabs, name.substr(0, slash), sections, place), "children", Value::List(), place);
  const Value role = name.substr(slash + 1);
  const auto found =
      std::ranges::find(children.items, role, [](const JsonTree& child) { return child.items.front().scalar; });
  return found != children.items.end() ? *found : children.items.emplace_back(Value::Map{{"as", role}}, place);
}

}  // namespace

Settings::Settings(std::span<const std::string> texts, const Reader& reader,
                   std::vector<std::shared_ptr<const Source>>& sources, GivenSettings& given)
    : reader_(reader), given_(&given) {
  given.each.resize(texts.size());
  for (const std::string& text : texts) {
    const Source& source =
        *sources.emplace_back(std::make_shared<const Source>(std::string(settingsFile), validUtf8(text)));
    const std::string_view whole = source.text();
    const std::size_t equals = std::min(whole.find('='), whole.size());
    Setting& setting = all_.emplace_back(Setting{
        &source, whole.substr(0, equals), whole.substr(std::min(equals + 1, whole.size())), &given.each[all_.size()]});
    setting.isDone = equals == whole.size();
    if (setting.isDone) refuse(setting);
  }
}

void Settings::refuse(const Setting& setting) const {
  const std::string_view name = firstKey(trimmed(setting.path));
  const bool hasValue = !trimmed(setting.value).empty();
  const bool meansConstant =
      hasValue && !constants_.empty() && (name == trimmed(setting.path) || !likelySpelling(name, constants_).empty());
  reader_.report().error({setting.source, 0},
                         meansConstant
                             ? formatted("unknown parameter or table {}{}", quote(name), spellingHint(name, constants_))
                             : "write a prefab, a component, a field and a value, as in goblin.Armor.reduction=3; or "
                               "name a parameter, a table or the world");
}

std::unique_ptr<Document> Settings::setIn(std::span<const Json> sections, Constants what,
                                          const ComponentNames& components) {
  if (all_.empty()) return nullptr;
  std::deque<JsonTree> members;
  std::set<std::size_t> changed;
  for (const Json section : sections) {
    if (!reader_.isObject(section, what == Constants::tables ? "\"tables\"" : "\"parameters\"")) continue;
    for (const Json member : section) {
      constants_.push_back(member.key());
      JsonTree& tree = members.emplace_back(member);
      for (Setting& setting : all_) {
        const std::string_view path = trimmed(setting.path);
        if (setting.isDone || !startsWithKey(path, member.key())) continue;
        // A prefab may have the same name.
        const std::string_view rest = afterKey(path, member.key());
        if (components.has(firstKey(rest)) && partOf(tree, rest) == nullptr) continue;
        setConstant(setting, tree);
        changed.insert(members.size() - 1);
      }
    }
  }
  if (changed.empty()) return nullptr;
  DocumentBuilder builder({});
  for (const JsonTree& member : members) builder.add(member);
  std::unique_ptr<Document> document = builder.finish();
  Value::Map patches;
  for (std::size_t index = 0; const Json member : Json(*document)) {
    if (changed.contains(index++))
      patches.emplace_back(member.key(), Value::Map{{"patch", true}, {"$set", member.value()}});
  }
  if (what == Constants::tables) given_->patches.emplace_back("tables", std::move(patches));
  return document;
}

void Settings::setConstant(Setting& setting, JsonTree& whole) {
  setting.isDone = true;
  JsonTree* outer = nullptr;
  JsonTree* old = &whole;
  for (std::string_view rest = afterKey(trimmed(setting.path), whole.key); !rest.empty();) {
    JsonTree* part = partOf(*old, rest);
    // A row may lack a column that another has.
    for (std::size_t row = 0;
         part == nullptr && outer != nullptr && old->kind == Value::Kind::map && row < outer->items.size(); ++row) {
      const JsonTree* like = outer->items[row].kind == Value::Kind::map ? partOf(outer->items[row], rest) : nullptr;
      if (like != nullptr && like->key == rest) part = &old->items.emplace_back(*like);
    }
    if (part == nullptr) {
      std::vector<std::string_view> keys;
      for (const JsonTree& member : old->items) {
        if (!member.key.empty()) keys.emplace_back(member.key);
      }
      return reader_.report().error(
          setting.placeOf(rest),
          formatted("{} has no {} here{}", whole.key, quote(firstKey(rest)), spellingHint(firstKey(rest), keys)));
    }
    rest = afterKey(rest, old->kind == Value::Kind::list ? firstKey(rest) : part->key);
    outer = std::exchange(old, part);
  }
  const SheetColumn column{.type = &typeLike(*old, setting.value)};
  std::optional<JsonTree> value =
      column.read(setting.value, setting.placeOf(setting.value), Numerals(','), reader_.report());
  if (!value) return;
  if (column.type->isNumber()) setting.given->type = column.type;
  value->key = old->key;
  *old = *std::move(value);
}

std::unique_ptr<Document> Settings::patches(std::span<const Json> prefabSections, const ComponentNames& components) {
  struct Change {
    /// Empty for the world.
    std::optional<std::string_view> owner;
    Place place;
    SheetColumn column;
    JsonTree value;
  };
  std::vector<Change> edits;
  for (const Setting& setting : all_) {
    if (setting.isDone) continue;
    const std::size_t dot = endOfPrefab(setting.path, components);
    if (dot == std::string::npos || trimmed(setting.value).empty()) {
      refuse(setting);
      continue;
    }
    const std::string_view owner = trimmed(setting.path.substr(0, dot));
    const std::string_view title = setting.path.substr(dot + 1);
    if (!components.has(firstKey(title)) && !likelySpelling(owner, constants_).empty() &&
        !defines(prefabSections, owner)) {
      refuse(setting);
      continue;
    }
    const auto column = readColumn(title, setting.placeOf(title), components, reader_);
    const auto value =
        column ? column->read(setting.value, setting.placeOf(setting.value), Numerals(','), reader_.report())
               : std::nullopt;
    if (!column || !value) continue;
    *setting.given = {column->type, owner != "world" || defines(prefabSections, owner)};
    edits.push_back(
        {setting.given->isOfPrefab ? std::optional(owner) : std::nullopt, {setting.source, 0}, *column, *value});
  }
  std::ranges::stable_sort(edits, {}, [](const Change& one) { return std::tie(one.owner, one.column.path); });

  JsonTree file(Value::Map(), {});
  for (auto edit = edits.begin(); edit != edits.end();) {
    const Change& first = *edit;
    PrefabRow row(first.place);
    for (; edit != edits.end() && edit->owner == first.owner; ++edit)
      row.add(edit->column, edit->value, reader_.report());
    if (!first.owner) {
      file.add("world", row.tree.items.front());
    } else {
      JsonTree& prefabs = memberOf(file, "prefabs", Value::Map(), first.place);
      patchFor(prefabs, *first.owner, prefabSections, first.place).items.push_back(row.tree.items.front());
    }
  }
  DocumentBuilder builder({});
  for (const JsonTree& section : file.items) builder.add(section);
  std::unique_ptr<Document> document = builder.finish();
  for (const Json section : Json(*document)) given_->patches.emplace_back(section.key(), section.value());
  return document;
}

}  // namespace rondel::detail

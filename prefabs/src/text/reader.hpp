#pragma once

#include <array>
#include <optional>
#include <rondel/core/detail/key_table.hpp>
#include <rondel/core/field.hpp>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/json.hpp"

namespace rondel::detail {

/// Empty unless the text is one finite number. A whole one is kept exactly.
std::optional<Value> parseNumber(std::string_view text);

/// Known names, numbered in the order added. It holds views: the text must outlive it.
class Names {
 public:
  Names() = default;
  explicit Names(std::span<const std::string_view> names);

  std::size_t add(std::string_view name);
  [[nodiscard]] std::span<const std::string_view> all() const { return names_; }
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// The one name that differs only in letter case or outer spaces, if there is just one.
  [[nodiscard]] std::optional<std::size_t> findLoosely(std::string_view name) const;

 private:
  std::vector<std::string_view> names_;
  /// One more than the number, by hash. A table of nodes made 100,000 prefabs slower to load, each, than 10,000.
  KeyTable<std::size_t> exact_;
  mutable std::unordered_map<std::string, std::optional<std::size_t>> loose_;
  mutable std::size_t looseCount_ = 0;
};

/// Takes typed things from JSON as people write it. Each call reports what it had to forgive as a warning, and what it
/// could not as an error, and then returns nothing. `what` names the thing in those messages.
class Reader {
 public:
  /// Text that is a key of the map `constants` stands for its value, where a number or a flag is wanted.
  explicit Reader(Report& report, const Value* constants = nullptr) : report_(&report), constants_(constants) {}

  [[nodiscard]] Report& report() const { return *report_; }

  /// Finds a name, if need be loosely. Says nothing if it is unknown. `scope` tells an editor what the names are.
  [[nodiscard]] std::optional<std::size_t> lookUp(std::string_view typed, Place place, const Names& names,
                                                  NameScope scope = {}) const;
  /// The end of a message about a name that is not among them.
  [[nodiscard]] std::string hint(std::string_view typed, const Names& names, NameScope scope) const;
  /// As `lookUp`, but an unknown name is an error: "unknown component "Armour"; did you mean...".
  [[nodiscard]] std::optional<std::size_t> match(std::string_view typed, Place place, const Names& names,
                                                 std::string_view what, NameScope scope = {}) const;
  /// Tells an editor that this member defines its key, and where its `was` stands.
  void defines(NameScope scope, Json member, Json was = {}) const;

  /// The members of an object, by the keys that it may have: `auto [on, at] = reader.keys(json, "a step", "on", "at")`.
  template <class... Key>
  [[nodiscard]] std::array<Json, sizeof...(Key)> keys(Json object, std::string_view what, const Key&... keys) const {
    std::array<Json, sizeof...(Key)> members;
    sortMembers(object, what, std::array{std::string_view(keys)...}, members);
    return members;
  }
  /// Reports a member that is the second to mean one name, as "Life" and "life" do.
  void duplicate(Json member, std::string_view name, Place first) const;

  /// These return false, or nothing, for a key that was not given, and say nothing.
  [[nodiscard]] bool isObject(Json json, std::string_view what) const;
  [[nodiscard]] bool isList(Json json, std::string_view what) const;
  [[nodiscard]] std::optional<std::string_view> text(Json json, std::string_view what) const;
  [[nodiscard]] std::optional<bool> boolean(Json json, std::string_view what) const;
  [[nodiscard]] std::optional<Value> number(Json json, std::string_view what) const;
  [[nodiscard]] std::optional<Value> whole(Json json, std::string_view what, std::int64_t low,
                                           std::uint64_t high) const;
  [[nodiscard]] std::optional<double> seconds(Json json, std::string_view what) const;
  [[nodiscard]] std::optional<int> priority(Json json) const;
  /// Text, or a list of text.
  [[nodiscard]] std::vector<Json> texts(Json json, std::string_view what) const;

  /// The constant of that kind that it names, or null.
  [[nodiscard]] const Value* constant(Json json, Value::Kind kind) const;

  /// Reports a "version" that is above `newest`, or is none.
  [[nodiscard]] bool isKnownVersion(Json version, int newest) const;

  void mismatch(Json json, std::string_view what, std::string_view wanted) const;

 private:
  void sortMembers(Json object, std::string_view what, std::span<const std::string_view> keys,
                   std::span<Json> members) const;

  Report* report_;
  const Value* constants_;
};

}  // namespace rondel::detail

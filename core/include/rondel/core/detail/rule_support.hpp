#pragma once

// What the rule language and its functions need of core, beyond the public API.

#include <rondel/core/world.hpp>

namespace rondel::detail {

/// A registry's functions and then its tables, each in the order of their names.
std::span<const RuleWord> ruleWords(const Registry& registry);
const RuleWord* findRuleWord(const Registry& registry, RuleWord::Kind kind, Name name);
/// Each takes the place of any other of its kind and name.
void addRuleWords(Registry& registry, std::vector<RuleWord> words);
/// Whether a rule could write it as a name: letters of any script, digits and _, with no digit first.
bool isName(std::string_view text);
/// How many bytes at the start of `text` could be part of a name.
std::size_t nameSize(std::string_view text);

WorldView& viewOf(const World& world);
/// Gives the tracers a note with this `text` and these `parts`. Either may be empty.
void tellExplanation(WorldView& world, std::string_view text, std::span<const Value> parts);

/// Puts live entities in the order in which they were spawned.
void sortByAge(const WorldView& world, std::span<Handle> entities);

/// Counts work against `WorldOptions::maxWork`. Returns whether the outermost call is still within that.
inline bool spendWork(WorldView& world, std::size_t steps) {
  world.disturb();
  world.work += static_cast<std::int64_t>(steps);
  return world.work <= world.maxWork;
}

/// Lets an index of some component last through an update, by telling it which entities may have changed.
struct TouchLog {
  /// The slots of those that were dispatched on, spawned, attached to, written by a rule or by name, or touched, since
  /// the index last cleared this.
  std::vector<std::uint32_t> slots{};
  /// How often it has been asked for since the update began, or a pass began or ended, which may change anything.
  std::size_t uses = 0;
  /// The index. The world only keeps it alive.
  std::shared_ptr<void> index{};
};

/// Null outside an update. The log goes on until `uses` is next set back to 0.
TouchLog* watchTouches(WorldView& world);

}  // namespace rondel::detail

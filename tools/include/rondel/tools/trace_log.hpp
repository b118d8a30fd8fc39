#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <rondel/core.hpp>
#include <string>
#include <vector>

namespace rondel {

class TraceLog;

namespace detail {
class TraceGatherer;
TraceGatherer& gathererOf(const TraceLog& log);
}  // namespace detail

/// One line of a trace. The lines make a tree: a dispatch is followed by its handlers, one level deeper, and each of
/// those by its notes and its own dispatches, at its level.
struct TraceLine {
  enum class Kind : std::uint8_t { dispatch, handler, skipped, note };
  /// A value that was written. It is the event's if `component` is empty.
  struct Change {
    Handle entity{};
    Symbol component{};
    Symbol field{};
    Value before{};
    Value after{};
    /// Its place among the lines' `number`s. A handler may write before and after the dispatches that it makes.
    std::uint64_t number = 0;
  };

  Kind kind = Kind::note;
  /// How many dispatches it stands inside.
  std::size_t depth = 0;
  /// A dispatch's subject, a handler's holder, or what a note is about.
  Handle entity{};
  /// The dispatch's keyword, or the handler's component. For a note, the component that came or went, or the function
  /// that it explains.
  Symbol name{};
  int priority = 0;
  /// A dispatch's values as it began, but for those that are zero, false or empty.
  Payload values{};
  /// What a handler wrote, to whomever. A note has what was written outside any handler, or the change of a stat.
  std::vector<Change> changes{};
  /// Whether this handler stopped the event.
  bool stops = false;
  /// A note, or why a handler was skipped. In a note about `entity`, its name goes between `text` and `tail`.
  std::string text{};
  std::string tail{};
  /// A rule's file and line.
  std::string origin{};
  /// A note that explains a number has these in place of `text`: words and values in turn.
  std::vector<Value> parts{};
  /// Whether a handler's holder, which is `entity`, is not the one that the event was dispatched on.
  bool hearsAnother = false;

  /// It rises from line to line, with gaps.
  std::uint64_t number = 0;
  /// The world's time. Within an update, that of the period or the expiry that it belongs to.
  double time = 0;
  /// The subject of a handler's event. For a note, the parent of `entity`.
  Handle subject{};
  /// What a note tells of.
  TraceEntry::Kind about = TraceEntry::Kind::note;
  /// Whether it is a note that says how a rule came to a value.
  bool isWorking = false;
  /// Whether it is a dispatch on the very payload of the one around it.
  bool isForward = false;
  /// Whether a restore has since taken the world back to before it.
  bool isRolledBack = false;
  /// How many changes there were past the 1,000 that it keeps.
  std::size_t moreChanges = 0;
};

/// Writes down what happens in a world while it lives: each handler with what it wrote, nested dispatches, who stopped
/// an event, and who was skipped. It must not outlive the world.
///
///     rondel::TraceLog log(world);
///     knight.dispatchEvent(events::damaged, {.amount = 50});
///     std::cout << log.str();
class TraceLog final {
 public:
  explicit TraceLog(World& world);
  TraceLog(const TraceLog&) = delete;
  TraceLog& operator=(const TraceLog&) = delete;
  ~TraceLog();

  /// Says what to call entities. Those for which it gives an empty name go by their prefab and slot: "orc#64".
  void nameBy(std::function<std::string(Handle)> name);
  /// Once called, only what concerns the entities so given, or their descendants, is kept, with the way down to it.
  void focus(Handle entity);
  /// Keeps only the dispatches of these keywords, with all that happens inside them.
  void keepOnly(std::vector<Symbol> keywords);
  /// Leaves out the dispatches of these keywords, such as `update`, unless they lead to others.
  void passOver(std::vector<Symbol> keywords);
  /// From now on, also writes down each statement of a rule with its values, each die, each condition with its parts,
  /// each clamp, and each dispatch that nobody heard.
  void explain();
  /// Once it has more lines than this, it keeps that many, stops for good, and is `cut`.
  void limit(std::size_t lines);
  [[nodiscard]] bool cut() const;
  /// For a game that runs on: lets the oldest lines go, a whole dispatch at a time, to keep about this many and
  /// never more than twice as many.
  void keepLatest(std::size_t lines);

  [[nodiscard]] const std::vector<TraceLine>& lines() const;
  /// Leaves out the lines that were rolled back.
  [[nodiscard]] std::string str() const;
  /// A value as `str` shows it, with entities by name.
  [[nodiscard]] std::string show(const Value& value) const;
  /// One of a line's changes: "health 100 -> 70".
  [[nodiscard]] std::string show(const TraceLine& line, const TraceLine::Change& change) const;
  /// The whole text of a note; or a handler's name, with its holder if it hears another: "Armor of knight/shield".
  [[nodiscard]] std::string show(const TraceLine& note) const;
  void clear();

 private:
  friend detail::TraceGatherer& detail::gathererOf(const TraceLog& log);

  std::unique_ptr<detail::TraceGatherer> gatherer_;
};

}  // namespace rondel

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <rondel/core.hpp>
#include <string>
#include <vector>

namespace rondel {

namespace detail {
class ValueWatch;
}

/// One line of a trace.
struct TraceLine {
  enum class Kind : std::uint8_t { dispatch, handler, skipped, note };
  /// A value that a handler changed. It is the event's if `component` is empty.
  struct Change {
    Handle entity{};
    Symbol component{};
    Symbol field{};
    Value before{};
    Value after{};
  };

  Kind kind = Kind::note;
  /// How many dispatches it stands inside.
  std::size_t depth = 0;
  Handle entity{};
  /// The dispatch's keyword, or the handler's component.
  Symbol name{};
  int priority = 0;
  /// A dispatch's values as it began, but for those that are zero, false or empty.
  Payload values{};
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
};

/// Writes down what happens in a world while it lives: each handler with what it changed, nested dispatches, who
/// stopped an event, and who was skipped. It must not outlive the world.
///
///     rondel::TraceLog log(world);
///     knight.dispatchEvent(events::damaged, {.amount = 50});
///     std::cout << log.str();
class TraceLog final : private Tracer {
 public:
  explicit TraceLog(World& world);
  ~TraceLog() override;

  /// Says what to call entities. Those for which it gives an empty name go by their prefab and slot: "orc#64".
  void nameBy(std::function<std::string(Handle)> name) { name_ = std::move(name); }
  /// Once called, only what concerns the entities so given, or their descendants, is kept. Their fields are then
  /// watched during every handler; otherwise, only those of the event's own entity, of the entities in its payload and
  /// of the handler's holder are.
  void focus(Handle entity);
  /// Keeps only the dispatches of these keywords, with all that happens inside them.
  void keepOnly(std::vector<Symbol> keywords);
  /// From now on, also writes down each statement of a rule with its values, each die, each condition with its parts,
  /// each clamp, and each dispatch that found its target gone.
  void explain();
  /// Once it has more lines than this, it keeps that many, stops for good, and is `cut`.
  void limit(std::size_t lines) { limit_ = lines; }
  [[nodiscard]] bool cut() const { return cut_; }

  [[nodiscard]] const std::vector<TraceLine>& lines() const { return lines_; }
  [[nodiscard]] std::string str() const;
  /// A value as `str` shows it, with entities by name.
  [[nodiscard]] std::string show(const Value& value) const;
  /// One of a line's changes: "health 100 -> 70".
  [[nodiscard]] std::string show(const TraceLine& line, const TraceLine::Change& change) const;
  /// The whole text of a note; or a handler's name, with its holder if it hears another: "Armor of knight/shield".
  [[nodiscard]] std::string show(const TraceLine& note) const;
  void clear();

 private:
  struct Dispatch;

  void record(const TraceEntry& entry) override;
  void writeDown(const TraceEntry& entry);
  void narrow();
  void stop();
  [[nodiscard]] std::string nameOf(Handle entity) const;
  [[nodiscard]] bool isBetweenTurns() const;
  void beginDispatch(const TraceEntry& entry);
  void endDispatch(const TraceEntry& entry);
  void beginHandler(const TraceEntry& entry);
  void endHandler();
  void note(const TraceEntry& entry, std::string text, std::string tail = {});
  /// A note of words and values in turn.
  void note(Entity about, std::vector<Value> parts);
  void keepIfFocused();
  void noteStat(const TraceEntry& entry);
  /// Credits the running handler with what has changed since `lookAround`.
  void collectChanges();
  void lookAround();
  void remember(Entity entity);
  [[nodiscard]] bool concernsFocus(std::size_t firstLine) const;
  [[nodiscard]] std::string showDispatch(const TraceLine& line) const;
  /// Its changes start at `column`.
  [[nodiscard]] std::string showHandler(const TraceLine& line, std::size_t column) const;

  World* world_;
  std::vector<TraceLine> lines_;
  std::vector<Dispatch> running_;
  std::function<std::string(Handle)> name_;
  /// Kept from when they were alive.
  std::map<Handle, std::string> labels_;
  std::vector<Handle> focus_;
  std::vector<Symbol> keywords_;
  std::size_t limit_ = (std::numeric_limits<std::size_t>::max)() / 2;
  bool cut_ = false;
  bool explains_ = false;
  /// The values as the running handler last left them.
  std::unique_ptr<detail::ValueWatch> watch_;
};

}  // namespace rondel

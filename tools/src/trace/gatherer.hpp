#pragma once

#include <limits>

#include "trace/entity_labels.hpp"
#include "trace/trace_filter.hpp"
#include "trace/write_watch.hpp"

namespace rondel::detail {

/// Makes the one record of what happens in a world, from its trace entries and its writes. The text of a trace, a
/// failure's explanation, the page and the inspector are views of those lines.
class TraceGatherer final : public Tracer {
 public:
  static constexpr std::size_t noLimit = std::numeric_limits<std::size_t>::max() / 4;

  explicit TraceGatherer(World& world);
  ~TraceGatherer() override { stop(); }

  void record(const TraceEntry& entry) override;
  void explain();
  void clear();
  /// With what has been written since the last entry.
  const std::vector<TraceLine>& lines();

  /// The `dt` of the update whose passes are running, or 0.
  [[nodiscard]] double passSeconds() const;

  TraceFilter filter;
  EntityLabels labels;
  std::size_t limit = noLimit;
  std::size_t latest = noLimit;
  bool isCut = false;
  /// The world's time just before the first line.
  double startTime;
  /// If set, it hears of each entity that has been written to, or has gained or lost a child, soon after that.
  std::function<void(Handle)> onChange;

 private:
  struct Running {
    Event<> event;
    std::size_t line = 0;
    /// The event's values, as they were when a handler last got or gave up the turn.
    Payload values{};
    /// Whether all that happens in it is kept. If not, it is kept only as the way to something that is.
    bool isWanted = false;
    bool leadsToWanted = false;
    bool isPassedOver = false;
    bool isGamesCall = false;

    /// Of the handler that is running.
    std::optional<std::size_t> handlerLine{};
    bool handlerLeadsToWanted = false;
    bool wasStopped = false;
    bool metFalseCondition = false;
  };

  void stop();
  void writeDown(const TraceEntry& entry);
  void beginDispatch(const TraceEntry& entry);
  void endDispatch(const TraceEntry& entry);
  void beginHandler(const TraceEntry& entry);
  /// Gives the running handler the time of its first period, which may be before the end of the update.
  void dateBack();
  void endHandler();
  TraceLine& add(TraceLine line);
  TraceLine& addHandler(const TraceEntry& entry, TraceLine::Kind kind);
  /// The innermost `levels` of the running dispatches are left out of that.
  void markAsWay(std::size_t levels = 0);
  [[nodiscard]] bool isFocused(Handle entity) const;
  [[nodiscard]] bool isInPass() const;
  void trim();

  // gather_notes.cpp
  void note(const TraceEntry& entry);
  void addNote(const TraceEntry& entry, TraceLine line);
  void noteStat(const TraceEntry& entry);
  void noteRestore(const TraceEntry& entry);

  // gather_writes.cpp
  void willWrite(Handle entity);
  void credit(std::size_t scope, TraceLine::Change change);
  /// Credits the running handler with what it has changed in its event, and in the entities that it was just lent.
  void collectWrites();
  void collectEventValues();
  void remember(const Value& value);
  void tellOfChanges();

  World* world_;
  std::vector<TraceLine> lines_;
  std::vector<Running> running_;
  WriteWatch watch_;
  /// Entities that `labels` and `onChange` are yet to hear of.
  std::vector<Handle> changed_;
  /// That of a line for the latest entry. Writes are seen between entries, and take the odd numbers.
  std::uint64_t number_ = 0;
  /// The world's at that entry. To ask for it while a write is announced would make a running modifier depend on it.
  double time_ = 0;
  bool explains_ = false;
  bool gameIsDispatching_ = false;
};

}  // namespace rondel::detail

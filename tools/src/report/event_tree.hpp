#pragma once

#include <array>
#include <map>
#include <optional>
#include <rondel/tools/trace_log.hpp>
#include <span>
#include <unordered_map>

namespace rondel::detail {

/// Records, as the page's `FightData`. Its lines are whole numbers, and each text is there once, so that a page with
/// half a million of them opens at once.
class EventTree {
 public:
  /// Returns the row of each of the log's lines.
  std::vector<std::size_t> add(const TraceLog& log, const Registry& registry);
  /// The index by which rows know an entity, if any does.
  [[nodiscard]] Value unitOf(Handle entity) const;
  /// Before the record of another world, where the same handles mean other entities.
  void forgetUnits() { indexOfUnit_.clear(); }

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  /// Rows and the writes in them, which is what a page's size goes by.
  [[nodiscard]] std::size_t weight() const { return rows_.size() + writes_.size() / 4; }
  [[nodiscard]] Value data() const;

 private:
  /// As `Fight` in assets/report/fight.js reads them.
  enum class RowKind : std::uint8_t { dispatch, handler, skipped, resumed, note, working, remark, writes };
  struct Row {
    int kind = 0;
    int depth = 0;
    int name = 0;
    int unit = 0;
    int time = 0;
    int priority = 0;
    int text = 0;
    int origin = 0;
    int before = 0;
    int after = 0;
    int firstNote = 0;
  };
  struct Write {
    std::uint64_t number = 0;
    /// The row, the place among its notes, the unit, the field and the new value.
    std::array<int, 5> columns{};
  };
  struct OpenEvent {
    std::size_t row = 0;
    bool isForward = false;
    std::optional<double> amount{};
    double dealt = 0;
    Symbol stoppedBy{};
    /// The running handler, and its changes of the amount that come after a dispatch of its own, the last first.
    Symbol handler{};
    std::vector<const TraceLine::Change*> later{};
  };

  int word(std::string_view text);
  int unit(const TraceLog& log, Handle entity);
  Row& addRow(RowKind kind, std::size_t depth);
  void addDispatch(const TraceLog& log, const TraceLine& line, const Registry& registry);
  void addHandler(const TraceLog& log, std::span<const TraceLine> from);
  void addNote(const TraceLog& log, const TraceLine& line);
  void addWrites(const TraceLog& log, const TraceLine& line);
  /// Ends the events that are not around a line, and adds the rows of their handlers' changes that came before it.
  void closeBefore(std::size_t depth, std::uint64_t number);

  std::vector<Row> rows_;
  std::vector<int> notes_;
  std::vector<Write> writes_;
  std::unordered_map<std::string, int> indexOfWord_{{"", 0}};
  Value::List words_{""};
  std::map<Handle, int> indexOfUnit_;
  Value::List units_{Value(Value::List{"", "", ""})};
  std::vector<OpenEvent> open_;
};

}  // namespace rondel::detail

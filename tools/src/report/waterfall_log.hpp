#pragma once

#include <optional>
#include <rondel/tools/trace_log.hpp>
#include <vector>

namespace rondel::detail {

/// A `TraceLog`, and beside it each event's `amount` as every handler found it and left it. The amounts are read from
/// the running event. They cannot be worked out from the lines, in which a `forward`, whose handlers change the outer
/// event too, looks like any other nested dispatch.
class WaterfallLog final : private Tracer {
 public:
  explicit WaterfallLog(World& world);
  ~WaterfallLog() override;

  [[nodiscard]] TraceLog& log() { return *log_; }
  [[nodiscard]] const std::vector<TraceLine>& lines() const { return log_->lines(); }
  /// The lines from the dispatch at `first` up to `end`, as the page's `Line`s.
  [[nodiscard]] Value::List data(std::size_t first, std::size_t end) const;

 private:
  /// What a handler itself did to the amount, up to its end or to the next dispatch that it made.
  struct Span {
    std::size_t handlerLine = 0;
    double before = 0;
    double after = 0;
  };
  /// What is known about one line of the log.
  struct Figures {
    std::optional<Span> amount{};
    /// Changes that handlers made after this line, when a nested dispatch had returned to them.
    std::vector<Span> resumed{};
    /// For a dispatch: how it ended.
    double dealt = 0;
    std::string stoppedBy{};
  };
  struct Dispatch {
    Event<> event;
    /// Each is empty if the log keeps no such line.
    std::optional<std::size_t> line{};
    std::optional<std::size_t> handlerLine{};
    double dealtBefore = 0;
    /// The amount when the running handler began, or when a nested dispatch last returned to it.
    std::optional<double> amount{};
  };

  void record(const TraceEntry& entry) override;
  void endSpan();
  void endDispatch();

  World* world_;
  std::optional<TraceLog> log_;
  /// One for each line of the log.
  std::vector<Figures> figures_;
  std::vector<Dispatch> running_;
};

}  // namespace rondel::detail

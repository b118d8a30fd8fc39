#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <rondel/components/events.hpp>
#include <string>
#include <vector>

namespace rondel {

struct RecorderOptions {
  /// Keywords that are not worth a step. Whatever they change is captured like any other change.
  std::vector<Symbol> ignored{Symbol(events::draw)};
  /// The recording ends before its text would pass this. The default is the most that loads as a file.
  std::size_t maxBytes = std::size_t{64} << 20U;
  /// Called at once, with the reason, if the recording has to end early.
  std::function<void(const std::string&)> onEnd{};
};

/// Turns what a game does to a live world into a scenario that stands alone and ends in expectations.
///
/// It plays each of the game's calls on a copy of the world that has no listeners, so handlers run twice, and it
/// compares the two before each call. What differs, having been changed through a pointer or by a listener, becomes a
/// step too. Each call therefore costs a look at the whole world. The recorder must not outlive it.
class Recorder {
 public:
  /// Starts from the world as it is. Throws `Error` inside a dispatch, or if the world is too large or cannot be saved.
  explicit Recorder(World& world, RecorderOptions options = {});
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// The scenario so far, as JSON. If the last call threw, it ends with that call. Recording goes on.
  [[nodiscard]] std::string str();
  /// Writes the scenario to a file, whole or not at all. Throws `Error` if the file cannot be written; and, having
  /// written what there is, if the recording ended early: it grew too large, or the world gained a type of component.
  void write(const std::filesystem::path& file);
  /// A line for each change that was made behind its back.
  [[nodiscard]] const std::vector<std::string>& captured() const;

 private:
  class Tape;
  std::unique_ptr<Tape> tape_;
};

}  // namespace rondel

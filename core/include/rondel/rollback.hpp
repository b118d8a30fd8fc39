#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <rondel/cue.hpp>
#include <span>

namespace rondel {

namespace detail {
[[noreturn]] void refuseOtherInput(int player, int frame);
}

/// `Rollback`'s constructor throws `Error` for a value that makes no sense.
struct RollbackOptions {
  int players = 2;
  /// The most frames that may be played on guesses. With 0, it waits for every input.
  int window = 8;
  /// Of how many confirmed frames it keeps the state, for `hash` and `snapshot`. Each costs the memory of a snapshot.
  int history = 32;
  /// An input must be for a frame less than this far past `frame()`.
  int lead = 1024;
  /// Plays each frame twice, and throws `Error` with the first field that differs. That finds state which the step
  /// keeps outside the world.
  bool selfCheck = false;
};

struct CueOptions {
  /// Tells of the event only once its frame is confirmed, so that it is never cancelled.
  bool waits = false;
};

/// All of a `Rollback` that does not depend on the type of its inputs.
class RollbackBase {
 public:
  RollbackBase(const RollbackBase&) = delete;
  RollbackBase& operator=(const RollbackBase&) = delete;
  virtual ~RollbackBase();

  /// Goes back to the first frame that was guessed wrongly, plays on to where it was, and tells the view.
  /// If the step throws, the world is as before that frame, and the next call plays on from there.
  void catchUp();
  /// Catches up, and plays the next frame. It returns false, and does not play it, if more than `window` frames would
  /// then be unconfirmed. Both throw `Error` inside a dispatch, the step or a cue.
  bool advance();

  [[nodiscard]] World& world() const;
  [[nodiscard]] const RollbackOptions& options() const;
  /// How many frames it has played, and how many of them with every input known.
  [[nodiscard]] int frame() const;
  [[nodiscard]] int confirmed() const;
  /// Of the world after a confirmed frame. Both throw `Error` unless that is among the last `history`.
  [[nodiscard]] std::uint64_t hash(int frame) const;
  [[nodiscard]] Snapshot snapshot(int frame) const;
  /// The world before frame 0. With the inputs of the confirmed frames, it is a recording of the match.
  [[nodiscard]] Snapshot start() const;

  /// Calls `function(const Cue<P>&)` once for each such event of a frame, stopped or not, when `advance` or `catchUp`
  /// has played it. If playing the frame again gives the same event, it is not told again. If not, it comes back as
  /// `cancelled`. The function must not change the world's state.
  template <class P, class F>
  void cue(const Keyword<P>& keyword, F function, CueOptions options = {}) {
    addCue(detail::cueFunction(keyword, std::move(function)), options);
  }
  /// Calls `function(const Cue<>&)` for each event of the keyword with this name.
  template <class F>
  void cue(std::string_view keyword, F function, CueOptions options = {}) {
    cue(Keyword<>(keyword), std::move(function), options);
  }
  /// Calls the function before the cues of each `advance` or `catchUp` in which entities came or went. At first, all
  /// that are there have come. An entity that a frame spawns again is told as gone and come, unless it starts with the
  /// same fields, and has lost no local component or listener by that.
  void onTurnover(std::function<void(const Turnover&)> function);

 protected:
  /// The world must outlive all use of it.
  RollbackBase(World& world, const RollbackOptions& options);
  RollbackBase(RollbackBase&& other) noexcept;
  RollbackBase& operator=(RollbackBase&& other) noexcept;

  /// Where an input lies in a list by frame, and then by player. Throws `Error` if there can be no such input.
  [[nodiscard]] std::size_t placeOf(int player, int frame) const;

 private:
  class Timeline;
  void addCue(detail::CueFunction function, CueOptions options);

  /// How many frames from the first have every input.
  [[nodiscard]] virtual int known() const = 0;
  /// Whether a frame was last played with what are now the best guesses.
  [[nodiscard]] virtual bool wasGuessedRightly(int frame) const = 0;
  virtual void play(World& world, int frame) = 0;

  std::unique_ptr<Timeline> timeline_;
};

/// Runs a game's step for each frame, counted from 0, with an input for each player. It guesses the inputs that have
/// not come, and plays a frame again if that was wrong. So the step must keep all its state in the world, and nothing
/// else may change that state once the first frame has been played.
template <class Input>
class Rollback : public RollbackBase {
  static_assert(std::regular<Input>, "An input needs a default value, a copy and an operator==.");

 public:
  using Step = std::function<void(World&, std::span<const Input>)>;

  Rollback(World& world, Step step, const RollbackOptions& options = {})
      : RollbackBase(world, options),
        step_(std::move(step)),
        players_(static_cast<std::size_t>(options.players)),
        current_(std::make_unique<Inputs>(players_)) {}

  /// In any order, and again. Throws `Error`, and changes nothing, if it differs from the one that was given for that
  /// frame, or the frame is too far ahead. A missing input is guessed to be that player's last before it, or `Input{}`.
  void give(int player, int frame, const Input& input) {
    const std::size_t place = placeOf(player, frame);
    if (place >= given_.size()) given_.resize(place + 1);
    if (given_[place] && given_[place] != input) detail::refuseOtherInput(player, frame);
    given_[place] = input;
    while (complete_ < given_.size() && given_[complete_]) ++complete_;
  }
  /// Empty unless it has been given. All inputs are kept. Throws `Error` where `give` could not take one.
  [[nodiscard]] std::optional<Input> input(int player, int frame) const {
    const std::size_t place = placeOf(player, frame);
    return place < given_.size() ? given_[place] : std::nullopt;
  }

 private:
  /// Not a vector, which gives no span for `bool`.
  using Inputs = Input[];  // NOLINT(*-avoid-c-arrays)

  [[nodiscard]] Input guess(std::size_t place) const {
    for (;; place -= players_) {
      if (place < given_.size() && given_[place]) return given_[place].value_or(Input{});
      if (place < players_) return Input{};
    }
  }
  [[nodiscard]] int known() const override { return static_cast<int>(complete_ / players_); }
  [[nodiscard]] bool wasGuessedRightly(int frame) const override {
    const std::size_t first = placeOf(0, frame);
    for (std::size_t place = first; place < first + players_; ++place) {
      if (played_[place] != guess(place)) return false;
    }
    return true;
  }
  void play(World& world, int frame) override {
    const std::size_t first = placeOf(0, frame);
    if (played_.size() == first) played_.resize(first + players_);
    for (std::size_t player = 0; player < players_; ++player)
      played_[first + player] = current_[player] = guess(first + player);
    step_(world, {current_.get(), players_});
  }

  Step step_;
  std::size_t players_;
  /// Both by `placeOf`. Before the place `complete_`, none is missing.
  std::vector<std::optional<Input>> given_;
  std::vector<Input> played_;
  std::size_t complete_ = 0;
  std::unique_ptr<Inputs> current_;
};

}  // namespace rondel

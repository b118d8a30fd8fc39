#pragma once

#include <map>
#include <optional>
#include <rondel/tools/replay.hpp>
#include <rondel/tools/trace_log.hpp>
#include <utility>

namespace rondel::detail {

/// Carries out a scenario's steps on a world.
class Player {
 public:
  Player(const Scenario& scenario, const ReplayOptions& options);
  /// Goes on in a world that exists.
  Player(const Scenario& scenario, World world);

  /// How often `perform` must be called for a step: its `times`.
  static std::int64_t rounds(const Scenario::Step& step);
  /// Does nothing for an `expect` step.
  void perform(const Scenario::Step& step);
  /// A flag counts as 0 or 1. Throws what rules throw, and `Error` for a number that is not finite.
  double measure(const Scenario::Measure& measure);
  /// The index of the step to take after all rounds of this one. A `repeat` leads elsewhere than to the next.
  std::size_t after(std::size_t index) { return std::exchange(jump_, std::nullopt).value_or(index + 1); }
  /// Whether a step is there to change the world, and not only to look at it or to steer.
  static bool acts(const Scenario::Step& step);
  [[nodiscard]] bool isRepeating() const { return !repeats_.empty(); }

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const Scenario& scenario() const { return *scenario_; }
  [[nodiscard]] const World& world() const { return world_; }
  /// A name such as "hydra/left" stands for whichever child has that role just now.
  [[nodiscard]] Entity entity(Scenario::NameIndex name) const;
  /// What the scenario calls it, or an empty string.
  [[nodiscard]] std::string nameOf(Handle entity) const;
  /// Of the last `dispatch` step.
  [[nodiscard]] Symbol keyword() const { return keyword_; }
  [[nodiscard]] const Payload& event() const { return event_; }
  [[nodiscard]] Outcome outcome() const { return outcome_; }
  /// Of the last `check` step: whether it held, and why.
  [[nodiscard]] bool held() const { return held_; }
  [[nodiscard]] const Evidence& evidence() const { return evidence_; }
  /// Works a `check` step out again, in a preview, for what it reads.
  [[nodiscard]] std::vector<Evidence::Read> readsOf(const Scenario::Check& step);

  /// A scenario's value, with real handles in place of those that stand for names.
  [[nodiscard]] Value bound(const Value& value) const;
  /// A value with each handle as its name, as null, or as "#7".
  [[nodiscard]] Value named(const Value& value) const;
  /// Each name, with all its components and their fields.
  [[nodiscard]] Value entities() const;
  /// Tells the log what the scenario calls its entities.
  void introduce(TraceLog& log) const;
  /// The names that are bound so far.
  [[nodiscard]] const std::map<Handle, Scenario::NameIndex>& names() const { return nameOf_; }
  /// What its rebases have said.
  [[nodiscard]] const std::vector<Diagnostic>& notes() const { return notes_; }

 private:
  void act(const Scenario::Spawn& step);
  void act(const Scenario::Dispatch& step);
  void act(const Scenario::Update& step);
  void act(const Scenario::Attach& step);
  void act(const Scenario::Remove& step);
  void act(const Scenario::Destroy& step);
  void act(const Scenario::Save& step);
  void act(const Scenario::Restore& step);
  void act(const Scenario::Load& step);
  void act(const Scenario::Set& step);
  void act(const Scenario::Expect& /*step*/) {}
  void act(const Scenario::Do& step) { run(step.code); }
  void act(const Scenario::Check& step);
  void act(const Scenario::Repeat& step);
  void act(const Scenario::RepeatEnd& step);

  Value run(const Scenario::Code& code, Evidence* evidence = nullptr);

  [[nodiscard]] Instance bound(Instance component) const;
  void bind(Scenario::NameIndex name, Handle entity);

  const Scenario* scenario_;
  World world_;
  std::vector<Handle> handles_;
  std::map<Handle, Scenario::NameIndex> nameOf_;
  std::map<std::string, std::pair<Snapshot, std::vector<Handle>>> saves_;
  /// A seed from outside the file also takes the place of a loaded world's generator, once.
  std::optional<std::uint64_t> reseed_;
  Symbol keyword_;
  std::vector<Diagnostic> notes_;
  Payload event_;
  Outcome outcome_;
  bool held_ = false;
  Evidence evidence_;
  /// The rounds that each running `repeat` has begun, and whether the innermost has just ended one.
  std::vector<std::int64_t> repeats_;
  bool isComingRound_ = false;
  std::optional<std::size_t> jump_;
};

}  // namespace rondel::detail

#include <algorithm>
#include <list>
#include <rondel/compare.hpp>
#include <rondel/rollback.hpp>
#include <set>

#include "format.hpp"
#include "online/bytes.hpp"
#include "online/view.hpp"
#include "option_range.hpp"
#include "snapshot/snapshot.hpp"

namespace rondel {
namespace {

const RollbackOptions& checkedOptions(const RollbackOptions& options) {
  detail::requireOption("a match's players", options.players, 1, 1024);
  detail::requireOption("a match's window", options.window, 0, 100'000);
  detail::requireOption("a match's history", options.history, 1, 100'000);
  detail::requireOption("a match's lead", options.lead, 1, 10'000'000);
  return options;
}

}  // namespace

/// The frames that a match has played: the state before each, and what the view has been told of it.
class RollbackBase::Timeline {
 public:
  Timeline(World& world, const RollbackOptions& given)
      : options(checkedOptions(given)),
        view(detail::dataOf(world)),
        world_(&detail::dataOf(world)),
        recent_(static_cast<std::size_t>(options.window + options.history) + 2) {}

  /// Returns whether it has played a new frame.
  bool run(RollbackBase& match, bool advances) {
    const detail::OneAtATime guard(isBusy_, "advance or catchUp");
    world_->requireNoPreview("play a frame");
    if (const int wrong = firstWrong(match); wrong < played_) {
      view.goBack(at(wrong).before);
      played_ = wrong;
      play(match, false);
    }
    while (played_ < frame) play(match, true);
    const bool playsNew = advances && frame + 1 - match.known() <= options.window;
    if (playsNew) play(match, true);
    settled_ = confirmed(match);
    gatherCues();
    view.tell();
    return playsNew;
  }

  [[nodiscard]] int confirmed(const RollbackBase& match) const { return std::min(match.known(), firstWrong(match)); }

  /// The snapshot from after a frame, or null if the world is still in that state.
  [[nodiscard]] const Snapshot* after(const RollbackBase& match, int number) {
    const int end = confirmed(match);
    if (number < 0 || number >= end)
      throw Error(formatted("the frame {} is not confirmed: the first that is not is {}", number, end));
    if (number < end - options.history)
      throw Error(formatted("the frame {} is no longer kept: raise the match's history, which is {} frames", number,
                            options.history));
    return number + 1 < played_ || isPlaying_ ? &at(number + 1).before : nullptr;
  }
  [[nodiscard]] std::uint64_t hashAfter(const RollbackBase& match, int number) {
    const Snapshot* kept = after(match, number);
    lastHashed_ = std::max(lastHashed_, number);
    std::optional<std::uint64_t>& hash = at(number).hashAfter;
    if (!hash) hash = kept != nullptr ? detail::hashOf(*detail::Access::shared(*kept)) : world().hash();
    return *hash;
  }
  [[nodiscard]] World& world() const { return *world_->owner; }

  void addCue(detail::CueFunction function, CueOptions cueOptions) {
    Wish& wish = wishes_.emplace_back(std::move(function), cueOptions.waits, wishes_.size());
    const auto hear = [this, &wish](Cue<> cue) {
      if (!isPlaying_) return;
      cue.frame = played_;
      const Symbol kind = world_->slots.kindOfPage(detail::pageOf(cue.subject.handle().slot));
      heard_.push_back({&wish, std::move(cue), kind});
    };
    wish.tap.emplace(world(), wish.function.keyword, wish.function.payload, hear);
  }

  const RollbackOptions options;
  detail::ViewTeller view;
  int frame = 0;
  std::optional<Snapshot> start;

 private:
  struct Wish {
    Wish(detail::CueFunction own, bool waiting, std::size_t place)
        : function(std::move(own)), waits(waiting), number(place) {}

    detail::CueFunction function;
    bool waits;
    std::size_t number;
    std::optional<detail::EventTap> tap;
  };
  struct Heard {
    const Wish* wish = nullptr;
    Cue<> cue{};
    /// Its subject's prefab.
    Symbol kind{};

    /// Equal for two just if they are the same event, given that they are of one frame.
    [[nodiscard]] std::string identity() const {
      detail::ByteWriter out;
      for (const Value& part : std::initializer_list<Value>{wish->number, cue.subject.handle(), kind, cue.stopped})
        out.value(part);
      out.values(cue.values);
      return {reinterpret_cast<const char*>(out.bytes.data()), out.bytes.size()};
    }
  };
  struct PlayedFrame {
    Snapshot before{};
    std::optional<std::uint64_t> hashAfter{};
    /// From when it was last played, and from when the view was last told of it.
    std::vector<Heard> heard{};
    std::vector<Heard> told{};
    bool isTold = false;
  };

  PlayedFrame& at(int number) { return recent_[static_cast<std::size_t>(number) % recent_.size()]; }

  [[nodiscard]] int firstWrong(const RollbackBase& match) const {
    int number = settled_;
    while (number < played_ && match.wasGuessedRightly(number)) ++number;
    return number;
  }

  /// Plays the frame that the world has come to.
  void play(RollbackBase& match, bool saves) {
    PlayedFrame& own = at(played_);
    if (saves) world().save(own.before);
    if (frame == 0) start = own.before;
    try {
      step(match);
      if (options.selfCheck) playAgainAndCompare(match);
    } catch (...) {
      isPlaying_ = false;
      view.goBack(own.before);
      throw;
    }
    view.look(static_cast<std::uint64_t>(played_));
    // A game that has asked for the last confirmed frame's hash will ask for the next, which costs half as much now as
    // it would from a snapshot.
    const bool willBeAsked = played_ + 1 == match.known() && played_ + 1 < frame && lastHashed_ + 1 >= settled_;
    own.hashAfter = willBeAsked ? std::optional(world().hash()) : std::nullopt;
    own.heard.swap(heard_);
    own.isTold = false;
    if (played_++ != frame) return;
    own.told.clear();
    ++frame;
  }

  void step(RollbackBase& match) {
    heard_.clear();
    world_->gamesPreviews = 0;  // A preview's dice go by it, and it is in no snapshot.
    isPlaying_ = true;
    match.play(world(), played_);
    // What the step has written through a pointer is part of its frame, and so is a death that follows from that.
    detail::seeAllWrites(*world_);
    isPlaying_ = false;
  }

  void playAgainAndCompare(RollbackBase& match) {
    const std::uint64_t hash = world().hash();
    const Snapshot first = world().save();
    view.goBack(at(played_).before);
    step(match);
    if (world().hash() == hash) return;
    const Difference difference = compareWorlds(detail::imageOf(*detail::Access::shared(first)), world().image()).at(0);
    const bool isThere = world_->alive(difference.entity);
    throw Error(formatted("the frame {} gave two results, so the step depends on something outside the world: {}",
                          played_,
                          difference.str(isThere ? world_->slots.label(difference.entity)
                                                 : formatted("entity#{}", difference.entity.slot))));
  }

  /// Those of `events` that `others` has no partner for, but for those that wait.
  static std::vector<const Heard*> unmatched(const std::vector<Heard>& events, const std::vector<Heard>& others) {
    std::multiset<std::string> partners;
    for (std::size_t index = 0; index < others.size() && !events.empty(); ++index)
      partners.insert(others[index].identity());
    std::vector<const Heard*> left;
    for (const Heard& one : events) {
      if (!one.wish->waits && (partners.empty() || !partners.extract(one.identity()))) left.push_back(&one);
    }
    return left;
  }

  void gatherCues() {
    for (int number = finished_; number < frame; ++number) {
      if (at(number).isTold) continue;
      for (const Heard* one : unmatched(at(number).told, at(number).heard)) {
        Cue<> cue = one->cue;
        cue.cancelled = true;
        view.addCue(one->wish->function, std::move(cue));
      }
    }
    for (int number = finished_; number < frame; ++number) {
      PlayedFrame& own = at(number);
      if (!std::exchange(own.isTold, true)) {
        for (const Heard* one : unmatched(own.heard, own.told)) view.addCue(one->wish->function, one->cue);
        own.told = own.heard;
      }
      if (number >= settled_) continue;
      for (const Heard& one : own.heard) {
        if (one.wish->waits) view.addCue(one.wish->function, one.cue);
      }
      own.heard.clear();
      own.told.clear();
    }
    finished_ = settled_;
  }

  detail::WorldData* world_;
  /// By frame, round and round.
  std::vector<PlayedFrame> recent_;
  /// How many frames the world has played, which is less than `frame` while it catches up.
  int played_ = 0;
  /// How many are known to be confirmed, and of how many the view will hear no more.
  int settled_ = 0;
  int finished_ = 0;
  int lastHashed_ = -2;
  bool isBusy_ = false;
  bool isPlaying_ = false;
  std::vector<Heard> heard_;
  std::list<Wish> wishes_;
};

RollbackBase::RollbackBase(World& world, const RollbackOptions& options)
    : timeline_(std::make_unique<Timeline>(world, options)) {}
RollbackBase::RollbackBase(RollbackBase&& other) noexcept = default;
RollbackBase& RollbackBase::operator=(RollbackBase&& other) noexcept = default;
RollbackBase::~RollbackBase() = default;

void RollbackBase::catchUp() { timeline_->run(*this, false); }

bool RollbackBase::advance() { return timeline_->run(*this, true); }

World& RollbackBase::world() const { return timeline_->world(); }

const RollbackOptions& RollbackBase::options() const { return timeline_->options; }

int RollbackBase::frame() const { return timeline_->frame; }

int RollbackBase::confirmed() const { return timeline_->confirmed(*this); }

std::uint64_t RollbackBase::hash(int frame) const { return timeline_->hashAfter(*this, frame); }

Snapshot RollbackBase::snapshot(int frame) const {
  const Snapshot* kept = timeline_->after(*this, frame);
  return kept != nullptr ? *kept : timeline_->world().save();
}

Snapshot RollbackBase::start() const { return timeline_->start ? *timeline_->start : timeline_->world().save(); }

void RollbackBase::addCue(detail::CueFunction function, CueOptions options) {
  timeline_->addCue(std::move(function), options);
}

void RollbackBase::onTurnover(std::function<void(const Turnover&)> function) {
  timeline_->view.onTurnover(std::move(function));
}

std::size_t RollbackBase::placeOf(int player, int frame) const {
  const RollbackOptions& options = timeline_->options;
  if (player < 0 || player >= options.players)
    throw Error(formatted("there is no player {}: this match has {}, counted from 0", player, options.players));
  if (frame < 0) throw Error(formatted("there is no frame {}: they are counted from 0", frame));
  if (frame - timeline_->frame >= options.lead)
    throw Error(formatted("the frame {} is too far ahead: the match is at {}, and its lead is {}", frame,
                          timeline_->frame, options.lead));
  return static_cast<std::size_t>(frame) * static_cast<std::size_t>(options.players) + static_cast<std::size_t>(player);
}

void detail::refuseOtherInput(int player, int frame) {
  throw Error(formatted("the player {} has already given another input for the frame {}", player, frame));
}

}  // namespace rondel

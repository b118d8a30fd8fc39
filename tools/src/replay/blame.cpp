#include "replay/blame.hpp"

#include <algorithm>
#include <deque>

#include "format.hpp"
#include "replay/failure_text.hpp"
#include "trace/gatherer.hpp"

namespace rondel::detail {
namespace {

/// How many steps back to look for one that reached an entity and left its value alone.
constexpr std::size_t lookBack = 8;
constexpr std::size_t usualLines = 18;

/// One value that may be to blame: what a `check` step read, or else the expectation's path.
struct Suspect {
  std::optional<Sought> read{};
  Observation last{};
  std::optional<Moment> change{};
  /// Whose it last was, as a name may be bound again.
  Handle owner{};
};

/// The search for the cause of one failure.
class Inquiry {
 public:
  explicit Inquiry(const Finding& finding) : finding_(&finding), path_(*finding.expectation) {
    if (finding.item) path_.keys.push_back(std::to_string(*finding.item));
    for (const Sought& read : finding.reads) suspects_.push_back({read});
    if (path_.entity) suspects_.emplace_back();
    blame_.taken = finding.taken;
  }

  void start(const Player& player) {
    for (Suspect& suspect : suspects_) {
      suspect.last = look(player, suspect);
      suspect.owner = whose(player, suspect);
    }
  }

  /// In the first run, after each moment.
  void follow(const Player& player, Moment moment) {
    if (moment.taken >= finding_->taken) return;
    const Scenario::Step& step = player.scenario().steps[moment.step];
    const bool dispatches = std::holds_alternative<Scenario::Dispatch>(step.action);
    const bool runsHandlers = dispatches || std::holds_alternative<Scenario::Update>(step.action) ||
                              std::holds_alternative<Scenario::Do>(step.action);
    if (suspects_.empty() && (path_.isCondition ? runsHandlers : dispatches)) change_ = moment;
    for (Suspect& suspect : suspects_) {
      Observation now = look(player, suspect);
      const Handle owner = whose(player, suspect);
      const bool isAnother = std::exchange(suspect.owner, owner) != owner && owner;
      if (now.sameAs(suspect.last) && !isAnother) continue;
      change_ = suspect.change = moment;
      const Observation before = std::exchange(suspect.last, std::move(now));
      const bool wasValue = before.gone.empty() && !isAnother && (!suspect.read || !suspect.read->field.empty());
      changedFrom_ = wasValue ? shown(player, before) : "";
    }
    if (change_ == moment) {
      since_.clear();
    } else if (runsHandlers && !suspects_.empty() && moment.round + 1 == Player::rounds(step)) {
      since_.push_back(moment);
      if (since_.size() > lookBack) since_.pop_front();
    }
  }

  [[nodiscard]] bool wants(Moment moment) const { return change_ == moment || std::ranges::count(since_, moment) != 0; }

  /// What to look for in the record of a moment. Names stand for whom they do just now.
  [[nodiscard]] std::vector<Sought> soughtAt(const Player& player, Moment moment) const {
    if (suspects_.empty()) return {{.field = path_.field, .keys = path_.keys}};
    std::vector<Sought> all;
    for (const Suspect& suspect : suspects_) {
      if (change_ == moment && suspect.change != moment) continue;
      all.push_back(suspect.read.value_or(Sought{}));
      if (!suspect.read) all.back() = {ownerOf(player, path_), path_.component, path_.field, path_.keys};
    }
    return all;
  }

  /// In the second run, after each moment that it wants.
  void read(const Player& player, Moment moment, const TraceLog& log, std::vector<Sought> sought, std::size_t lines) {
    const Blame own{.moment = moment, .sought = std::move(sought)};
    const std::optional<Cause> cause = own.causeIn(log.lines());
    if (change_ == moment) {
      changed_ = sectionOf(player.scenario(), headingOf(log, own, cause), moment);
      if (cause) changed_ += excerptFor(log, *cause, lines) + earlierChanges(log, own.sought);
      wasByHandler_ = cause && !handlerOf(log, cause->line).empty();
    } else if (cause &&
               (!wasByHandler_ || log.lines()[cause->line].stops || log.lines()[cause->line].values.has("amount"))) {
      // Often the fault is a handler that kept the value from changing, or a hit that came to nothing.
      const std::size_t room = wasByHandler_ ? lines / 3 : lines;
      leftAlone_ = sectionOf(player.scenario(), "It was left as it is by", moment) + excerptFor(log, *cause, room);
    }
    if (change_ == moment || (cause && !wasByHandler_)) {
      blame_.moment = moment;
      blame_.sought = own.sought;
    }
  }

  [[nodiscard]] Blame result() const {
    Blame all = blame_;
    all.text = (change_ || suspects_.empty() ? changed_ : "No step changed it.\n") + leftAlone_;
    return all;
  }

 private:
  [[nodiscard]] Observation look(const Player& player, const Suspect& suspect) const {
    return suspect.read ? observe(player, *suspect.read) : observe(player, path_);
  }

  [[nodiscard]] Handle whose(const Player& player, const Suspect& suspect) const {
    return suspect.read ? suspect.read->entity : ownerOf(player, path_).handle();
  }

  [[nodiscard]] std::string headingOf(const TraceLog& log, const Blame& own, const std::optional<Cause>& cause) const {
    if (suspects_.empty()) return path_.isCondition ? "Before it came" : "The event came from";
    std::string what = finding_->item ? "That item" : "It";
    const TraceLine::Change* change = cause ? cause->change : nullptr;
    std::string from = own.sought.size() == 1 ? changedFrom_ : "";
    if (change != nullptr) {
      const Value* before = itemAt(change->before, own.sought.front().keys);
      from = before != nullptr ? log.show(*before) : "";
    }
    if (path_.isCondition && change != nullptr) {
      what = soughtText(log, {change->entity, change->component, change->field, own.sought.front().keys});
    } else if (path_.isCondition) {
      what = own.sought.size() == 1 ? soughtText(log, own.sought.front()) : "What it reads";
    }
    const std::string handler = cause ? handlerOf(log, cause->line) : "";
    return formatted("{} was last {} by{}", what, from.empty() ? "set" : formatted("changed, from {},", from),
                     handler.empty() ? "" : formatted(" {}, in", handler));
  }

  const Finding* finding_;
  Scenario::Expectation path_;
  std::vector<Suspect> suspects_;
  /// The last moment at which any suspect changed, and from what, if that is a value.
  std::optional<Moment> change_;
  std::string changedFrom_;
  bool wasByHandler_ = false;
  /// The last rounds of the latest steps since then that ran handlers.
  std::deque<Moment> since_;
  std::string changed_;
  std::string leftAlone_;
  Blame blame_;
};

/// Takes `count` steps, and leaves each round to `play(moment, perform)`.
template <class Play>
void playUntil(Player& player, std::size_t count, Play play) {
  for (std::size_t taken = 0, index = 0; taken < count; ++taken, index = player.after(index)) {
    const Scenario::Step& step = player.scenario().steps.at(index);
    for (std::int64_t round = 0; round < Player::rounds(step); ++round)
      play(Moment{taken, round, index}, [&] { player.perform(step); });
  }
}

void traceMoment(Player& player, Moment moment, std::span<Inquiry> inquiries, std::size_t lines,
                 const std::function<void()>& perform) {
  constexpr std::size_t mostKept = 100'000;
  std::vector<std::pair<Inquiry*, std::vector<Sought>>> asking;
  for (Inquiry& inquiry : inquiries) {
    if (inquiry.wants(moment)) asking.emplace_back(&inquiry, inquiry.soughtAt(player, moment));
  }
  if (asking.empty()) return perform();
  TraceLog log(player.world());
  player.introduce(log);
  log.keepLatest(mostKept);
  log.explain();
  std::vector<Handle> entities;
  for (const auto& one : asking) std::ranges::transform(one.second, std::back_inserter(entities), &Sought::entity);
  // A name may be bound only by this step.
  if (std::ranges::count(entities, Handle{}) == 0 &&
      !std::holds_alternative<Scenario::Spawn>(player.scenario().steps[moment.step].action))
    gathererOf(log).filter.focus = entities;
  perform();
  for (auto& [inquiry, sought] : asking) {
    // A name stands for whom it did before, unless it stands for another now.
    if (std::vector<Sought> now = inquiry->soughtAt(player, moment); now.front().entity) sought = std::move(now);
    gathererOf(log).labels.remember(player.world().entity(sought.front().entity), 0);
    inquiry->read(player, moment, log, std::move(sought), lines);
  }
}

}  // namespace

std::optional<Cause> Blame::causeIn(std::span<const TraceLine> lines) const {
  if (const std::vector<Cause> causes = causesOf(lines, sought); !causes.empty()) return causes.back();
  const std::optional<std::size_t> line = lastToReach(lines, sought);
  return line ? std::optional(Cause{*line, nullptr, lines[*line].number}) : std::nullopt;
}

std::vector<Blame> blame(const Scenario& scenario, const ReplayOptions& options, std::span<const Finding> findings) {
  if (findings.empty()) return {};
  std::vector<Inquiry> inquiries(findings.begin(), findings.end());
  try {
    Player first(scenario, options);
    for (Inquiry& inquiry : inquiries) inquiry.start(first);
    playUntil(first, findings.back().taken, [&](Moment moment, const auto& perform) {
      perform();
      for (Inquiry& inquiry : inquiries) inquiry.follow(first, moment);
    });
    Player second(scenario, options);
    playUntil(second, findings.back().taken, [&](Moment moment, const auto& perform) {
      traceMoment(second, moment, inquiries, options.lines.value_or(usualLines), perform);
    });
  } catch (const std::exception& error) {
    return {findings.size(),
            {formatted("There is no trace, as a second run did not repeat the first: {}\n", error.what())}};
  }
  std::vector<Blame> blames(inquiries.size());
  std::ranges::transform(inquiries, blames.begin(), &Inquiry::result);
  return blames;
}

}  // namespace rondel::detail

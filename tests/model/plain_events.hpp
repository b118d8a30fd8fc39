#pragma once

// The documented rules for dispatches, written as plainly as can be.

#include <algorithm>
#include <exception>
#include <memory>
#include <stdexcept>
#include <utility>

#include "model/plain_unit.hpp"

namespace model {

class FirstError {
 public:
  template <class Work>
  void attempt(const Work& work) {
    try {
      work();
    } catch (const std::runtime_error&) {
      if (!first_) first_ = std::current_exception();
    }
  }
  [[nodiscard]] bool happened() const { return static_cast<bool>(first_); }
  void rethrow() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  std::exception_ptr first_;
};

class PlainEvents : public Subject {
 public:
  void listen(int entity, const Kind& like, int listener) override {
    if (entity == everyone || units.lives(entity)) listeners[listener] = {entity, like};
  }
  bool unlisten(int listener) override { return listeners.erase(listener) != 0; }

  std::string dispatch(int entity, const std::string& keyword, int source) override {
    std::string stoppedBy;
    outermost([&] { stoppedBy = run({entity, keyword, source}); });
    return stoppedBy;
  }

  void queue(int entity, const std::string& keyword) override { enqueue({entity, keyword}); }

  void stopOn(int entity) override {
    if (!units.lives(entity)) return;
    const auto found = std::find_if(running_.rbegin(), running_.rend(),
                                    [&](const Dispatch* one) { return one->event.subject == entity; });
    if (found != running_.rend() && (*found)->stoppedBy.empty()) (*found)->stoppedBy = running_.back()->handler;
  }

 protected:
  struct Event {
    int subject = 0;
    std::string keyword;
    int source = nobody;
    std::string detail{};
  };
  struct Listening {
    int entity = 0;
    Kind like;
  };
  /// One handler's or listener's place in a chain.
  struct Link {
    Kind kind;
    int holder = 0;
    /// A place in `kinds`. It is empty for a listener and for Effect.
    std::optional<std::size_t> component{};
    /// The component's serial, or the listener's number.
    int id = 0;
    /// The children whose bonds it hears by, and those bonds.
    std::vector<std::pair<int, int>> bonds{};

    [[nodiscard]] bool hearsOthers() const { return kind.of != Of::self || kind.asSource; }
    [[nodiscard]] bool isListener() const { return std::string_view(kind.name) == "listener"; }
  };

  /// Effect's own handlers. It returns whether that stops the event.
  virtual bool handleAsEffect(int effect, const std::string& keyword) = 0;
  /// For after a component's field has changed.
  virtual void restat() = 0;

  [[nodiscard]] std::vector<Link> chain(const Event& event) const {
    std::vector<Link> links;
    const auto offer = [&](Link link) {
      const int heard = link.kind.asSource ? event.source : event.subject;
      if (link.kind.keyword != event.keyword || !units.lives(event.subject) ||
          !units.reaches(link.holder, link.kind.of, heard))
        return;
      const Of of = link.kind.of;
      if (of == Of::parent || of == Of::siblings) link.bonds.emplace_back(link.holder, units.of(link.holder).bond);
      if (of == Of::children || of == Of::siblings) link.bonds.emplace_back(heard, units.of(heard).bond);
      links.push_back(link);
    };
    for (int holder = 0; holder < units.count(); ++holder) {
      for (const auto& [kind, component] : units.of(holder).components) {
        Kind moved = kinds.at(kind);
        moved.priority = component.priority.value_or(moved.priority);
        offer({moved, holder, kind, component.serial});
      }
      if (!units.of(holder).effect) continue;
      offer({{"Effect", "turnEnded", -1000, false, Of::parent}, holder});
      offer({{"Effect", "expiring", -1000}, holder});
    }
    for (const auto& [number, one] : listeners) offer({one.like, one.entity, {}, number});
    std::ranges::stable_sort(links, {}, [](const Link& link) {
      return std::tuple(-link.kind.priority, link.hearsOthers(), link.holder, link.isListener(),
                        std::string_view(link.kind.name));
    });
    return links;
  }

  /// Returns who stopped it.
  std::string run(const Event& event) {
    const std::vector<Link> links = chain(event);
    if (links.empty()) return {};
    if (running_.size() > maxNesting) runAway();
    if (!running_.empty()) count();
    Dispatch dispatch{event, {}, {}};
    running_.push_back(&dispatch);
    const std::shared_ptr<void> leave(nullptr, [&](void*) { running_.pop_back(); });
    for (const Link& link : links) call(dispatch, link);
    return dispatch.stoppedBy;
  }

  void enqueue(const Event& event) {
    if (!units.lives(event.subject)) return;
    if (!busy) return outermost([&] { run(event); });
    count();
    queue_.push_back(event);
  }

  template <class Work>
  void outermost(Work work) {
    if (std::exchange(busy, true)) return work();
    const std::shared_ptr<void> leave(nullptr, [&](void*) {
      busy = hasRunAway_ = false;
      events_ = 0;
      queue_.clear();
    });
    FirstError error;
    error.attempt(work);
    if (hasRunAway_ && error.happened()) queue_.clear();
    for (FirstError inQueue; !queue_.empty() && !(hasRunAway_ && inQueue.happened());) {
      const Event event = queue_.front();
      queue_.pop_front();
      inQueue.attempt([&] { run(event); });
      error.attempt([&] { inQueue.rethrow(); });
    }
    error.rethrow();
  }

  Units units;
  std::map<int, Listening> listeners;
  bool busy = false;

 private:
  struct Dispatch {
    Event event;
    std::string handler;
    std::string stoppedBy;
  };

  void count() {
    if (++events_ > maxEvents) runAway();
  }

  [[noreturn]] void runAway() {
    hasRunAway_ = true;
    throw std::runtime_error("runaway");
  }

  [[nodiscard]] bool isThere(const Link& link) const {
    if (std::ranges::any_of(link.bonds, [&](const auto& one) { return units.of(one.first).bond != one.second; }))
      return false;
    if (link.isListener()) return listeners.contains(link.id);
    const Unit& holder = units.of(link.holder);
    if (!link.component) return holder.effect.has_value();
    return holder.components.contains(*link.component) && holder.components.at(*link.component).serial == link.id;
  }

  void call(Dispatch& dispatch, const Link& link) {
    const Event& event = dispatch.event;
    if (!isThere(link) || !units.lives(event.subject) || (!dispatch.stoppedBy.empty() && !link.kind.always)) return;
    dispatch.handler = link.kind.name;
    const auto stop = [&] { dispatch.stoppedBy = dispatch.stoppedBy.empty() ? link.kind.name : dispatch.stoppedBy; };
    if (!link.component && !link.isListener()) return handleAsEffect(link.holder, event.keyword) ? stop() : void();
    const auto bump = [&] {
      if (link.component) ++units.of(link.holder).components.at(*link.component).count;
      restat();
    };
    onCall({link.component ? link.kind.name : std::to_string(link.id),
            link.holder != everyone ? link.holder : event.subject, event.subject, event.detail,
            !dispatch.stoppedBy.empty(), bump, stop});
  }

  std::vector<Dispatch*> running_;
  std::deque<Event> queue_;
  int events_ = 0;
  bool hasRunAway_ = false;
};

}  // namespace model

#pragma once

// The documented rules, written as plainly as can be. It includes nothing of Rondel.

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "model/subject.hpp"

namespace model {

class PlainWorld final : public Subject {
 public:
  [[nodiscard]] int spawnedSoFar() const override { return static_cast<int>(units_.size()); }

  void spawn(unsigned components) override {
    const int entity = spawnedSoFar();
    units_.emplace_back();
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      if ((components >> kind & 1U) != 0) unit(entity).components[kind] = {++serial_};
    }
    outermost([&] {
      try {
        run(entity, "spawned");
      } catch (...) {
        erase(entity);
        throw;
      }
    });
  }

  void destroy(int entity) override {
    if (!unit(entity).alive || unit(entity).dying) return;
    outermost([&] {
      unit(entity).dying = true;
      try {
        run(entity, "destroyed");
      } catch (...) {
        erase(entity);
        throw;
      }
      erase(entity);
    });
  }

  void attach(int entity, std::size_t kind, int count, std::optional<double> seconds) override {
    if (!unit(entity).alive) return;
    const auto [component, isNew] = unit(entity).components.try_emplace(kind, Component{++serial_});
    component->second.count = count;
    component->second.expiry = seconds ? std::optional(time_ + *seconds) : std::nullopt;
    if (isNew) outermost([&] { run(entity, "componentAttached"); });
  }

  void move(int entity, std::size_t kind, int priority) override {
    if (unit(entity).components.contains(kind)) unit(entity).components.at(kind).priority = priority;
  }

  bool remove(int entity, std::size_t kind) override {
    if (unit(entity).components.erase(kind) == 0) return false;
    outermost([&] { run(entity, "componentRemoved"); });
    return true;
  }

  void listen(int entity, const std::string& keyword, int priority, bool always, int listener) override {
    if (entity == everyone || unit(entity).alive) listeners_[listener] = {entity, keyword, priority, always};
  }
  bool unlisten(int listener) override { return listeners_.erase(listener) != 0; }

  std::string dispatch(int entity, const std::string& keyword) override {
    std::string stoppedBy;
    outermost([&] { stoppedBy = run(entity, keyword); });
    return stoppedBy;
  }

  void queue(int entity, const std::string& keyword) override {
    if (!unit(entity).alive) return;
    if (busy_) count();
    outermost([&] { queue_.emplace_back(entity, keyword); });
  }

  void stopOn(int entity) override {
    if (!unit(entity).alive) return;
    const auto found =
        std::find_if(running_.rbegin(), running_.rend(), [&](const Dispatch* one) { return one->entity == entity; });
    if (found != running_.rend() && (*found)->stoppedBy.empty()) (*found)->stoppedBy = running_.back()->handler;
  }

  void update() override {
    if (busy_) throw std::runtime_error("refused");
    ++time_;
    std::map<double, std::pair<int, std::size_t>> due;  // No two times are equal.
    for (int entity = 0; entity < spawnedSoFar(); ++entity) {
      for (const auto& [kind, component] : unit(entity).components) {
        if (component.expiry && *component.expiry <= time_) due[*component.expiry] = {entity, kind};
      }
    }
    for (const auto& [time, which] : due) {
      const auto& components = unit(which.first).components;
      if (components.contains(which.second) && components.at(which.second).expiry == time)
        remove(which.first, which.second);
    }
  }

  void save() override {
    if (busy_) throw std::runtime_error("refused");
    savedTime_ = time_;
    saved_ = units_;
  }

  void restore() override {
    if (busy_ || !saved_) throw std::runtime_error("refused");
    units_ = *saved_;
    time_ = savedTime_;
    std::erase_if(listeners_, [&](const auto& entry) {
      const int entity = entry.second.entity;
      return entity != everyone && (entity >= spawnedSoFar() || !unit(entity).alive);
    });
  }

  [[nodiscard]] std::string show(int entity) const override {
    const Unit& shown = units_.at(static_cast<std::size_t>(entity));
    std::string text = shown.alive ? "alive" : "dead";
    for (const auto& [kind, component] : shown.components)
      text += ' ' + (kinds.at(kind).name + std::to_string(component.count));
    for (const Link& link : chain(entity, "ping")) text += " >" + link.name + std::to_string(link.priority);
    return text;
  }

 private:
  struct Component {
    /// Tells it from one that is attached later.
    int serial = 0;
    int count = 0;
    std::optional<double> expiry{};
    std::optional<int> priority{};
  };
  struct Unit {
    bool alive = true;
    bool dying = false;
    std::map<std::size_t, Component> components;
  };
  struct Listening {
    int entity = 0;
    std::string keyword;
    int priority = 0;
    bool always = false;
  };
  struct Link {
    std::string name;
    int priority = 0;
    bool always = false;
    std::optional<std::size_t> kind;
    /// The component's serial, or the listener's number.
    int id = 0;
  };
  struct Dispatch {
    int entity = 0;
    std::string handler;
    std::string stoppedBy;
  };

  Unit& unit(int entity) { return units_.at(static_cast<std::size_t>(entity)); }

  void erase(int entity) {
    unit(entity) = {.alive = false, .components = {}};
    std::erase_if(listeners_, [&](const auto& entry) { return entry.second.entity == entity; });
  }

  void count() {
    if (++events_ > maxEvents) throw std::runtime_error("runaway");
  }

  [[nodiscard]] std::vector<Link> chain(int entity, const std::string& keyword) const {
    std::vector<Link> links;
    if (!units_.at(static_cast<std::size_t>(entity)).alive) return links;
    for (const auto& [kind, component] : units_.at(static_cast<std::size_t>(entity)).components) {
      const Kind& about = kinds.at(kind);
      if (about.keyword == keyword)
        links.push_back(
            {about.name, component.priority.value_or(about.priority), about.always, kind, component.serial});
    }
    std::ranges::sort(links, {}, &Link::name);
    for (const int holder : {entity, everyone}) {
      for (const auto& [number, one] : listeners_) {
        if (one.entity == holder && one.keyword == keyword)
          links.push_back({"listener", one.priority, one.always, {}, number});
      }
    }
    std::ranges::stable_sort(links, std::greater{}, &Link::priority);
    return links;
  }

  void call(Dispatch& dispatch, const Link& link) {
    auto& components = unit(dispatch.entity).components;
    const auto component = link.kind ? components.find(*link.kind) : components.end();
    const bool there =
        link.kind ? component != components.end() && component->second.serial == link.id : listeners_.contains(link.id);
    if (!there || !unit(dispatch.entity).alive || (!dispatch.stoppedBy.empty() && !link.always)) return;
    dispatch.handler = link.name;
    const auto stop = [&] { dispatch.stoppedBy = dispatch.stoppedBy.empty() ? link.name : dispatch.stoppedBy; };
    onCall({link.kind ? link.name : std::to_string(link.id), dispatch.entity, !dispatch.stoppedBy.empty(),
            link.kind ? &component->second.count : nullptr, stop});
  }

  std::string run(int entity, const std::string& keyword) {
    const std::vector<Link> links = chain(entity, keyword);
    if (links.empty()) return {};
    if (running_.size() > maxNesting) throw std::runtime_error("runaway");
    if (!running_.empty()) count();
    Dispatch dispatch{entity, {}, {}};
    running_.push_back(&dispatch);
    const std::shared_ptr<void> leave(nullptr, [&](void*) { running_.pop_back(); });
    for (const Link& link : links) call(dispatch, link);
    return dispatch.stoppedBy;
  }

  template <class Work>
  void outermost(Work work) {
    if (std::exchange(busy_, true)) return work();
    const std::shared_ptr<void> leave(nullptr, [&](void*) {
      busy_ = false;
      events_ = 0;
      queue_.clear();
    });
    for (work(); !queue_.empty();) {
      const auto [entity, keyword] = queue_.front();
      queue_.pop_front();
      run(entity, keyword);
    }
  }

  std::deque<Unit> units_;
  std::optional<std::deque<Unit>> saved_;
  std::map<int, Listening> listeners_;
  std::vector<Dispatch*> running_;
  std::deque<std::pair<int, std::string>> queue_;
  double time_ = 0;
  double savedTime_ = 0;
  bool busy_ = false;
  int events_ = 0;
  int serial_ = 0;
};

}  // namespace model

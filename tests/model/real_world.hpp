#pragma once

#include <algorithm>
#include <map>
#include <rondel/core.hpp>
#include <rondel/core/detail/inspection.hpp>
#include <rondel/family.hpp>

#include "model/subject.hpp"

namespace model {

/// The runtime, behind the model's interface. One exists at a time.
class RealWorld final : public Subject {
 public:
  /// None of these may change a result, and each makes dispatches take another way.
  enum class Setting : std::uint8_t { plain, crowded, traced };

  explicit RealWorld(Setting setting) {
    current = this;
    if (setting == Setting::crowded) world_.spawn(Crowd{});
    if (setting == Setting::traced) world_.addTracer(tracer_);
  }

  [[nodiscard]] int spawnedSoFar() const override { return static_cast<int>(handles_.size()); }

  void spawn(unsigned components) override {
    std::vector<rondel::Prefab::Part> parts;
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      if ((components >> kind & 1U) != 0) parts.push_back({rondel::Instance(typeOf(kind))});
    }
    // Its `spawned` handler may run before the handle is known here, and `numberOf` then fills it in.
    const std::size_t number = handles_.size();
    handles_.emplace_back();
    const rondel::Handle handle =
        world_.spawn(rondel::Prefab(world_.registry(), components % 2 == 0 ? "even" : "odd", std::move(parts)));
    handles_[number] = handle;
  }
  void destroy(int entity) override { at(entity).destroy(); }
  void attach(int entity, std::size_t kind, int count, std::optional<double> seconds) override {
    rondel::Instance value(typeOf(kind));
    value.set("count", count);
    at(entity).attachComponent(std::move(value), seconds);
  }
  void move(int entity, std::size_t kind, int priority) override {
    at(entity).setPriorities(kinds.at(kind).name, {{kinds.at(kind).keyword, priority}});
  }
  bool remove(int entity, std::size_t kind) override { return at(entity).removeComponent(kinds.at(kind).name); }

  void listen(int entity, const std::string& keyword, int priority, bool always, int listener) override {
    const auto heard = [this, who = std::to_string(listener)](rondel::Event<>& event) { call(who, event, nullptr); };
    const rondel::Entity holder = entity == everyone ? world_.worldEntity() : at(entity);
    const rondel::Scope scope = entity == everyone ? rondel::Scope::any : rondel::Scope::self;
    listeners_[listener] = {holder, keyword, holder.attachEvent(keyword, heard, {priority, always, scope})};
  }
  bool unlisten(int listener) override {
    const auto& [entity, keyword, token] = listeners_[listener];
    return entity.removeEvent(keyword, token);
  }

  std::string dispatch(int entity, const std::string& keyword) override {
    return std::string(at(entity).dispatchEvent(keyword).stoppedBy());
  }
  void queue(int entity, const std::string& keyword) override { at(entity).queueEvent(keyword); }
  void stopOn(int entity) override { at(entity).stopEvent(); }

  void update() override { world_.update(1); }
  void validate() const override {
    try {
      rondel::detail::validate(world_);
    } catch (const rondel::Error& error) {
      throw std::logic_error(error.what());  // A program would catch the other.
    }
  }

  void save() override {
    world_.save(snapshot_);
    savedCount_ = handles_.size();
  }
  void restore() override {
    world_.restore(snapshot_);
    handles_.resize(savedCount_);
  }

  [[nodiscard]] std::string show(int entity) const override {
    const rondel::Entity shown = at(entity);
    std::string text = shown.alive() ? "alive" : "dead";
    for (const Kind& kind : kinds) {
      if (shown.hasComponent(kind.name)) text += ' ' + (kind.name + shown.read(kind.name, "count").str());
    }
    for (const auto& link : shown.getEventList("ping"))
      text += " >" + std::string(link.component) + std::to_string(link.priority);
    return text;
  }

 private:
  /// Every other kind owns heap memory, and uses it after its handler has done its worst.
  template <std::size_t Index>
  struct Part {
    int count = 0;
    std::conditional_t<Index % 2 == 0, std::vector<int>, std::array<int, 1>> memory = {0};

    void onEvent(rondel::Event<>& event) {
      current->call(kinds[Index].name, event, &count);
      ++memory[0];
    }
    static void describe(rondel::Spec<Part>& spec) {
      spec.name(kinds[Index].name);
      spec.field("count", &Part::count);
      spec.template on<&Part::onEvent>(kinds[Index].keyword, {kinds[Index].priority, kinds[Index].always});
    }
  };

  /// So many handlers among the others that those lie in several tables.
  struct Crowd {
    static void onEvent(rondel::Event<>& /*event*/) {}
    static void describe(rondel::Spec<Crowd>& spec) {
      spec.name("Crowd");
      for (int index = 0; index < 150; ++index) spec.on<&Crowd::onEvent>("ping", {.priority = index / 6 - 12});
    }
  };
  struct SilentTracer final : rondel::Tracer {
    void record(const rondel::TraceEntry& /*entry*/) override {}
  };

  template <std::size_t... Index>
  static rondel::Registry registry(std::index_sequence<Index...> /*indices*/) {
    rondel::Registry registry;
    registry.add<Crowd, Part<Index>...>();
    registry.fuse<&Part<0>::onEvent, &Part<2>::onEvent, &Part<1>::onEvent>("ping");
    return registry;
  }

  [[nodiscard]] rondel::TypePtr typeOf(std::size_t kind) const {
    return world_.registry().findComponent(kinds.at(kind).name);
  }
  [[nodiscard]] rondel::Entity at(int entity) const {
    return world_.entity(handles_.at(static_cast<std::size_t>(entity)));
  }

  int numberOf(rondel::Handle handle) {
    if (std::ranges::count(handles_, handle) == 0) handles_.back() = handle;
    return static_cast<int>(std::ranges::find(handles_, handle) - handles_.begin());
  }

  void call(const std::string& who, rondel::Event<>& event, int* count) {
    onCall({who, numberOf(event.subject()), event.stopped(), count, [&] { event.stopEvent(); }});
  }

  static inline RealWorld* current = nullptr;
  SilentTracer tracer_;
  rondel::World world_{registry(std::make_index_sequence<kinds.size()>()),
                       {.maxNesting = maxNesting, .maxEvents = maxEvents}};
  std::vector<rondel::Handle> handles_;
  std::map<int, std::tuple<rondel::Entity, std::string, rondel::Listener>> listeners_;
  rondel::Snapshot snapshot_;
  std::size_t savedCount_ = 0;
};

}  // namespace model

#pragma once

#include <algorithm>
#include <map>
#include <rondel/core.hpp>
#include <rondel/core/detail/inspection.hpp>
#include <rondel/effects.hpp>

#include "model/subject.hpp"
#include "support/files.hpp"

namespace model {

/// The runtime, behind the model's interface. One exists at a time. In any other world of its registry, handlers only
/// count.
class RealWorld final : public Subject {
 public:
  /// None of these may change a result, and each makes dispatches take another way.
  enum class Setting : std::uint8_t { plain, crowded, traced };

  explicit RealWorld(Setting setting) {
    current = this;
    if (setting == Setting::crowded) world_.spawn(Crowd{});
    if (setting != Setting::traced) return;
    world_.addTracer(tracer_);
    rondel::detail::followWrites(world_, tracer_, [](rondel::Handle /*entity*/) {});
  }

  [[nodiscard]] rondel::World& world() { return world_; }
  [[nodiscard]] int spawnedSoFar() const override { return static_cast<int>(handles_.size()); }

  void spawn(unsigned components, const Pool& pool, int parent, std::optional<unsigned> child) override {
    const auto prefabOf = [&](unsigned bits, const std::vector<rondel::Prefab::Child>& children) {
      std::vector<rondel::Prefab::Part> parts{{RealPool::from(pool)}};
      for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        if ((bits >> kind & 1U) != 0) parts.push_back({rondel::Instance(typeOf(kind))});
      }
      return rondel::Prefab(world_.registry(), bits % 2 == 0 ? "even" : "odd", std::move(parts), children);
    };
    const rondel::Prefab prefab = child ? prefabOf(components, {{prefabOf(*child, {})}}) : prefabOf(components, {});
    const std::size_t number = handles_.size();
    handles_.resize(number + (child ? 2 : 1));
    unborn_ = {number, handles_.size()};
    const std::shared_ptr<void> leave(nullptr, [&](void*) { unborn_ = {}; });
    numberOf(parent != nobody ? at(parent).spawnChild(prefab) : world_.spawn(prefab));
  }
  void setParent(int entity, int parent, std::optional<std::size_t> index) override {
    at(entity).setParent(at(parent), index);
  }
  void destroyAfter(int entity, double seconds) override { at(entity).destroyAfter(seconds); }
  void setPool(int entity, std::optional<Pool> pool) override {
    if (pool) at(entity).attachComponent(RealPool::from(*pool));
    if (!pool) at(entity).removeComponent<RealPool>();
  }
  void assign(int entity, Stat stat, double number) override {
    at(entity).write("Pool", statNames.at(stat),
                     stat == value ? std::min(number, at(entity).read(&RealPool::max)) : number);
  }
  void nudgeSpeed(int entity, double by) override {
    if (auto* pool = at(entity).getComponent<RealPool>()) pool->speed += by;
    static_cast<void>(at(entity).alive());  // Any call will do.
  }
  int apply(int target, std::size_t spell, int source) override {
    return numberOf(rondel::apply(at(target), world_.prefab(spells.at(spell).name), at(source)));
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

  void listen(int entity, const Kind& like, int listener) override {
    const auto heard = [this, who = std::to_string(listener)](rondel::Event<>& event) { call(who, event, nullptr); };
    listeners_[listener] = {at(entity), like.keyword, at(entity).attachEvent(like.keyword, heard, optionsOf(like))};
  }
  bool unlisten(int listener) override {
    const auto& [entity, keyword, token] = listeners_[listener];
    return entity.removeEvent(keyword, token);
  }

  std::string dispatch(int entity, const std::string& keyword, int source) override {
    return std::string(at(entity).dispatchEvent(keyword, rondel::Payload{{"source", at(source).handle()}}).stoppedBy());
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

  void preview(const std::function<void()>& body) override {
    const auto known = std::tuple(handles_, unborn_, listeners_);
    const std::uint64_t before = world_.hash();
    try {
      world_.preview(body);
    } catch (const std::runtime_error&) {
      ++previewsThrown;
    }
    std::tie(handles_, unborn_, listeners_) = known;
    if (world_.hash() != before) throw std::logic_error("a preview has changed the hash");
  }

  /// Of the state, once the dice are a known seed's.
  std::uint64_t hashWithFreshDice() {
    world_.random() = rondel::Random(1);
    return world_.hash();
  }

  std::size_t previewsThrown = 0;

  void roundTrip(bool byImage) override {
    const std::uint64_t before = world_.hash();
    byImage ? world_.restore(world_.image()) : world_.restore(world_.save());
    if (world_.hash() != before) throw std::logic_error("a round trip has changed the hash");
  }
  void save() override {
    if (world_.previewing()) return;
    world_.save(snapshot_);
    savedCount_ = handles_.size();
  }
  void restore() override {
    world_.restore(snapshot_);
    handles_.resize(savedCount_);
  }

  [[nodiscard]] std::string show(int entity) const override {
    const rondel::Entity shown = at(entity);
    if (!shown.alive()) return "dead";
    std::string text = "under " + std::to_string(known(shown.parent()));
    for (const rondel::Entity child : shown.children()) text += " over " + std::to_string(known(child));
    for (const Kind& kind : kinds) {
      if (shown.hasComponent(kind.name)) text += ' ' + (kind.name + shown.read(kind.name, "count").str());
    }
    for (const char* stat : statNames) {
      if (shown.hasComponent("Pool"))
        text +=
            ' ' + digits(shown.read("Pool", stat).as<double>()) + '/' + digits(shown.base("Pool", stat).as<double>());
    }
    if (const auto left = shown.timeLeft()) text += " for " + digits(*left);
    if (const auto* effect = shown.getComponent<rondel::Effect>())
      text += fmt::format(" x{} by {} {}", effect->stacks, known(effect->source), effect->turnsLeft);
    for (const auto& link : shown.getEventList("ping"))
      text += " >" + std::string(link.component) + std::to_string(link.priority);
    return text;
  }

 private:
  struct RealPool {
    int level = 0;
    double max = 1;
    double value = 1;
    double speed = 0;

    static RealPool from(const Pool& pool) { return {static_cast<int>(pool[0]), pool[1], pool[2], pool[3]}; }
    static void describe(rondel::Spec<RealPool>& spec) {
      spec.name("Pool");
      spec.field("level", &RealPool::level);
      spec.field("max", &RealPool::max);
      spec.field("value", &RealPool::value, {.atMost = "max"});
      spec.field("speed", &RealPool::speed);
    }
  };

  /// Gives an effect its number, also if its spawn then fails.
  struct Numbered {
    static void link(rondel::Entity self) {
      if (&self.world() == &current->world_) current->numberOf(self);
    }
    static void describe(rondel::Spec<Numbered>& spec) {
      spec.name("Numbered");
      spec.onLink<&Numbered::link>();
    }
  };

  static rondel::HandlerOptions optionsOf(const Kind& kind) {
    return {kind.priority, kind.always, static_cast<rondel::Scope>(kind.of), kind.asSource ? "source" : ""};
  }

  /// Every other kind owns heap memory, and uses it after its handler has done its worst.
  template <std::size_t Index>
  struct Part {
    int count = 0;
    std::conditional_t<Index % 2 == 0, std::vector<int>, std::array<int, 1>> memory = {0};

    void onEvent(rondel::Event<>& event) {
      current->call(kinds[Index].name, event, &count);
      ++memory[0];
    }
    [[nodiscard]] rondel::Modifier modifyMax(rondel::Entity self, rondel::Entity /*subject*/) const {
      return {.add = count * 0.1 + std::abs(self.read(&RealPool::level))};
    }
    static void describe(rondel::Spec<Part>& spec) {
      spec.name(kinds[Index].name);
      spec.field("count", &Part::count);
      spec.template on<&Part::onEvent>(kinds[Index].keyword, optionsOf(kinds[Index]));
      if (Index == cppKinds - 1)
        spec.template modifier<&Part::modifyMax>(&RealPool::max, {.of = rondel::Scope::parent});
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
    rondel::Registry registry = test::standardRegistry();
    registry.addEvent("ping", {}, {{"source", rondel::Handle{}}});
    registry.add<Crowd, RealPool, Numbered, Part<Index>...>();
    registry.fuse<&Part<0>::onEvent, &Part<2>::onEvent, &Part<1>::onEvent>("ping");
    std::string prefabs;
    for (const Spell& spell : spells) {
      prefabs +=
          fmt::format(R"(, "{}": {{"extends": "spell", "components": {{"Effect": {{"clock": "{}", "stacking": "{}",
        "renew": "{}", "expiry": "{}", "duration": {}, "limit": {}}}}}}})",
                      spell.name, spell.clock, spell.stacking, spell.renew, spell.expiry, spell.duration, spell.limit);
    }
    return test::load(R"x({"stats": {"Pool.max": {"carry": "scale"}}, "components": {
      "Banner": {"fields": {"count": 0}, "modifiers": [
        {"stat": "Pool.level", "of": "any", "if": "parentOf(subject) == parent", "add": "count % 7 - 2", "key": "'banner'"}]},
      "Census": {"fields": {"count": 0}, "modifiers": [{"stat": "Pool.speed", "increase": "count(entities('Ring')) * 0.1"}]},
      "Flank": {"fields": {"count": 0}, "modifiers": [{"stat": "Pool.speed", "of": "siblings",
        "if": "abs(placeOf(subject) - placeOf(self)) == 1", "add": "count % 5 + self.Pool.level"}]},
      "Frenzy": {"fields": {"count": 0}, "modifiers": [{"stat": "Pool.speed", "of": "parent",
        "if": "self.Pool.value < self.Pool.max / 2", "multiply": "0.55 + count % 10 / 10", "key": "1 + count % 2"}]},
      "Leader": {"fields": {"count": 0}, "modifiers": [{"stat": "Pool.max", "of": "children", "increase": "abs(self.Pool.level) * 0.07"}]},
      "Pack": {"fields": {"count": 0}, "modifiers": [{"stat": "Pool.level", "add": "count(children(self)) * 0.7"}]},
      "Root": {"fields": {"count": 0}, "modifiers": [{"stat": "Pool.speed", "of": "children", "if": "count % 3 == 0", "set": "count"}]},
      "Stacked": {"modifiers": [{"stat": "Pool.level", "of": "parent", "add": "self.Effect.stacks"}]},
      "Waning": {"fields": {"count": 0}, "modifiers": [{"stat": "Pool.speed", "if": "timeLeft(self) > 0 && timeLeft(self) < 99", "add": "timeLeft(self)"}]}},
      "prefabs": {"spell": {"abstract": true, "components": {"G": {}, "Numbered": {}, "Stacked": {},
        "Bonus": {"add": {"Pool.speed": 0.3}, "multiply": {"Pool.max": 1.1}}}})x" +
                          prefabs + "}}",
                      registry)
        .registry();
  }
  static const rondel::Registry& registry() {
    static const rondel::Registry made = registry(std::make_index_sequence<cppKinds>());
    return made;
  }

  [[nodiscard]] rondel::TypePtr typeOf(std::size_t kind) const {
    return world_.registry().findComponent(kinds.at(kind).name);
  }
  [[nodiscard]] rondel::Entity at(int entity) const {
    if (entity == everyone) return world_.worldEntity();
    return world_.entity(entity != nobody ? handles_.at(static_cast<std::size_t>(entity)) : rondel::Handle{});
  }

  [[nodiscard]] int known(rondel::Handle handle) const {
    return handle ? static_cast<int>(std::ranges::find(handles_, handle) - handles_.begin()) : nobody;
  }
  /// Handlers may meet those of a spawn before that has returned. They are then the youngest.
  int numberOf(rondel::Handle handle) {
    if (const auto [first, end] = std::exchange(unborn_, {}); first != end) {
      const std::vector<rondel::Entity> all = world_.entitiesByAge();
      std::copy(all.end() - static_cast<std::ptrdiff_t>(end - first), all.end(),
                handles_.begin() + static_cast<std::ptrdiff_t>(first));
    }
    if (known(handle) == spawnedSoFar()) handles_.push_back(handle);
    return known(handle);
  }

  /// Fused handlers come here, and g++ would take many minutes to inline all of {fmt} into each of their runners.
  RONDEL_NOINLINE void call(const std::string& who, rondel::Event<>& event, int* count) {
    if (&event.world() != &world_) return static_cast<void>(++*count);
    const std::string detail = event.keyword() != "statChanged"
                                   ? ""
                                   : fmt::format("{} {} {}", event.get<std::string>("stat"),
                                                 digits(event.get<double>("from")), digits(event.get<double>("to")));
    const auto bump = [&] {
      if (count != nullptr) ++*count;
      static_cast<void>(event.self().alive());
    };
    const int subject = numberOf(event.subject());
    onCall({who, event.self() != world_.worldEntity() ? known(event.self()) : subject, subject, detail, event.stopped(),
            bump, [&] { event.stopEvent(); }});
  }

  static inline RealWorld* current = nullptr;
  SilentTracer tracer_;
  rondel::World world_{registry(), {.maxNesting = maxNesting, .maxEvents = maxEvents}};
  std::vector<rondel::Handle> handles_;
  /// The numbers of a spawn whose handles are not yet known.
  std::pair<std::size_t, std::size_t> unborn_;
  std::map<int, std::tuple<rondel::Entity, std::string, rondel::Listener>> listeners_;
  rondel::Snapshot snapshot_;
  std::size_t savedCount_ = 0;
};

}  // namespace model

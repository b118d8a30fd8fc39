#pragma once

// Effects, and modifiers as plain data. `addStandardComponents` registers them.

#include <initializer_list>
#include <map>
#include <rondel/components.hpp>
#include <rondel/stats.hpp>

namespace rondel {

/// Modifiers for items that are made at run time: `Bonus{.add = {{"Armor.reduction", 5}}}`.
struct Bonus {
  using Tame = Bonus;
  using Amounts = Shared<std::map<Symbol, double>>;

  /// By the stat's name.
  Amounts add{};
  Amounts increase{};
  Amounts multiply{};
  /// `parent` or `self`.
  Scope of = Scope::parent;
  /// As `Modifier::key`.
  Symbol key{};

  void listModifiers(Scope reach, detail::ListedModifiers& into) const;
  static void describe(Spec<Bonus>& spec);
};

/// Makes a child entity an effect on its parent: something that is applied, stacks, and wears off.
struct Effect {
  using Tame = Effect;
  /// `seconds` is a lifetime. `turns` counts `turnsLeft` down at each `turnEnded` on its parent, and `turnStarts` at
  /// each `turnStarted`. `none` lasts.
  enum class Clock : std::uint8_t { seconds, turns, none, turnStarts };
  /// Of those of one prefab: each application is an entity; there is one for each source; there is one in all.
  enum class Stacking : std::uint8_t { separate, bySource, shared };
  /// What joining an effect does to its time.
  enum class Renew : std::uint8_t { longest, restart, extend, keep };
  /// With `one`, it loses a stack and starts its duration again, until the last.
  enum class Expiry : std::uint8_t { all, one };

  /// Who applied it last.
  Handle source{};
  Clock clock = Clock::seconds;
  /// That of the time which stands. A change by a rule, by `Entity::write` or by modifiers moves its end by as much.
  double duration = 1;
  Stacking stacking = Stacking::separate;
  int stacks = 1;
  /// 0 is none. It caps the stacks; for `separate`, the entities, and the one with the least time left makes room.
  int limit = 0;
  Renew renew = Renew::longest;
  Expiry expiry = Expiry::all;
  Shared<std::vector<Symbol>> tags{};
  double turnsLeft = 0;

  [[nodiscard]] bool countsTurns() const { return clock == Clock::turns || clock == Clock::turnStarts; }
  void start(Entity self);
  void onClockChanged(Entity self, const Value& from, const Value& to);
  void onDurationChanged(Entity self, const Value& from, const Value& to);
  void onSourceChanged(Entity self, const Value& from, const Value& to) const;
  void onLimitChanged(Entity self, const Value& from, const Value& to);
  void countTurn(Entity self);
  void onTurnStarted(Event<>& event);
  void onTurnEnded(Event<>& event);
  void onExpiring(Event<>& event);
  static void describe(Spec<Effect>& spec);
};

/// The payload of `applying`. Handlers may change the duration and the stacks.
struct Application {
  /// The prefab's name.
  Symbol effect{};
  Handle source{};
  Shared<std::vector<Symbol>> tags{};
  double duration = 0;
  /// Rounded down afterwards.
  double stacks = 0;

  static void describe(Spec<Application>& spec);
};

namespace events {

/// Sent to the target before an effect is applied. A stop refuses it.
inline constexpr Keyword<Application> applying{"applying"};
/// Sent to the effect after it has been spawned or joined.
inline constexpr Keyword<> applied{"applied"};
/// For the game to send to a unit, whose effects then count a turn.
inline constexpr Keyword<> turnStarted{"turnStarted"};
inline constexpr Keyword<> turnEnded{"turnEnded"};

}  // namespace events

/// A value for one field of a prefab: `{&Effect::duration, 3}` or `{"Ward", "left", 40}`.
struct FieldEdit {
  FieldEdit(Symbol componentName, Symbol fieldName, Value newValue)
      : component(componentName), field(fieldName), value(std::move(newValue)) {}
  template <Described T, class M>
  FieldEdit(M T::* member, std::type_identity_t<M> newValue) : component(typeOf<T>()->name) {
    T object{};
    object.*member = std::move(newValue);
    const Field& described = detail::fieldAt(*typeOf<T>(), detail::offsetOf(member));
    field = described.name;
    value = described.read(&object);
  }

  Symbol component;
  Symbol field;
  Value value;
};

/// Spawns the prefab as a child of the target, or joins the effect that is there, and returns that. Either way it has
/// the values of the `edits`. It returns the zero entity if the target is dead, or `applying` was stopped, or left no
/// time or less than one stack. Throws `Error`, and changes nothing, if the prefab has no `Effect` or an edit does not
/// fit.
///
///     apply(hero, poison, snake, {{&Effect::duration, 3}});
Entity apply(Entity target, const Prefab& effect, Handle source, std::initializer_list<FieldEdit> edits);
/// Applies an effect with whole components in place of the prefab's, which is an edit of each of their fields.
Entity apply(Entity target, const Prefab& effect, Handle source = {}, std::vector<Instance> components = {});
/// Its children that are effects: all, or those that have the tag.
std::vector<Entity> effectsOf(Entity entity, Symbol tag = {});

extern template const TypePtr& typeOf<Bonus>();
extern template const TypePtr& typeOf<Effect>();

}  // namespace rondel

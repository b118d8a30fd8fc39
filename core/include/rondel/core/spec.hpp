#pragma once

#include <rondel/core/detail/batch.hpp>
#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/description.hpp>
#include <rondel/core/detail/steps.hpp>
#include <string_view>
#include <type_traits>

namespace rondel {

namespace detail {
struct SpecAccess;
template <auto... Methods>
class Fused;
/// Specialised in <rondel/stats.hpp>.
template <class Result>
void addTermsOf(const Result& modifier, Contribution& into);
}  // namespace detail

/// Where a batched pass and its handler stand.
struct BatchOptions {
  /// Among the passes, in the world entity's `update`.
  int passPriority = 0;
  /// In the chain of the keyword that the pass sends.
  int priority = 0;
};

/// What a struct's `static void describe(Spec<T>&)` fills in. That one description gives loading, validation, the
/// schema, saving, tracing and docs. A payload, or a struct that is a field of another, uses only `name` and `field`.
template <class T>
class Spec {
  static_assert(std::is_default_constructible_v<T> && std::is_move_assignable_v<T>,
                "A component or payload needs a default for each member, and no const or reference members.");

 public:
  /// The name that identifies it in files, traces and saves. Required.
  void name(Name name, std::string_view doc = {}) { type_.name(name, doc); }
  /// A name that it has had, under which older saves hold it.
  void was(Name name) { type_->was.emplace_back(name); }
  /// Keeps it out of hashes, snapshots, saves, copies and packets, as suits a sprite's handle. A restore leaves it on
  /// an entity that stays, and runs its detach hook on one that goes. No event tells of its attach or its removal. It
  /// cannot modify or be modified.
  void local() { type_->isLocal = true; }

  /// Makes a member part of the state. Its default is the member's own initialiser.
  template <class M, class Owner>
  void field(Name name, M Owner::* member, const FieldOptions& options = {}) {
    type_.addField(name, detail::fieldType<M>, offsetOf(member), options);
  }

  /// Handles a keyword with `void T::handler(Event<P>&)`. One that needs only the payload may take `P&`. Further
  /// parameters, such as `Life&`, are sibling components of its holder: without them it does not run.
  template <auto Handler, class P>
  void on(const Keyword<P>& keyword, HandlerOptions options = {}) {
    if constexpr (detail::HandlerMethod<Handler>) {
      using Taken = typename detail::PartsOf<Handler>::Payload;
      static_assert(std::is_void_v<Taken> || std::is_same_v<Taken, P>,
                    "The handler takes another payload than its keyword has.");
    }
    on<Handler>(Name(keyword), options);
    type_.lastHandler().payload = detail::typeGetter<P>();
  }
  template <auto Handler>
  void on(Name keyword, HandlerOptions options = {}) {
    static_assert(detail::HandlerMethod<Handler>, "A handler is `void T::handler(rondel::Event<Payload>&)`.");
    if constexpr (detail::HandlerMethod<Handler>) {
      HandlerInfo& handler = type_.addHandler(keyword, options, &detail::handlerStep<T, Handler>);
      handler.payload = detail::typeGetter<typename detail::PartsOf<Handler>::Payload>();
      handler.method = &detail::methodTag<Handler>;
      const bool writesSiblings = noteSiblings(typename detail::PartsOf<Handler>::Siblings{});
      handler.mayWrite = !detail::Tame<T> || detail::isMutableMethod<decltype(Handler)> || writesSiblings;
      noteMethod<Handler>();
    }
  }

  struct EveryOptions {
    /// Its place in the chain of `update`.
    int priority = 0;
  };
  /// Runs `void T::function(Entity self)` at the end of each period, counted from when the component came, exactly as a
  /// rule with "every" runs. Throws `Error` unless `seconds` is above zero.
  template <auto Function>
  void every(double seconds, EveryOptions options = {}) {
    addEvery<Function>(options, seconds, std::nullopt);
  }
  /// Takes the seconds from a field that is described already. When that changes, the running period gets the new
  /// length, counted from its own start. If it has lasted longer than that already, it ends at once, and only once.
  template <auto Function, class M, class Owner>
  void every(M Owner::* seconds, EveryOptions options = {}) {
    static_assert(std::is_arithmetic_v<M> && !std::is_same_v<M, bool>, "A period is a number of seconds.");
    addEvery<Function>(options, 0, offsetOf(seconds));
  }

  /// Says what the handler that was declared last may do. Optional.
  void effects(const HandlerEffects& effects) { type_.setEffects(effects); }

  struct ModifierOptions {
    /// Whose stat it changes.
    HandlerOptions::Scope of = HandlerOptions::Scope::self;
  };
  /// Modifies a number field by what `Modifier T::function(Entity self, Entity subject) const` gives. `subject` is the
  /// entity that has the stat. The function must change nothing, and is called again whenever anything that it
  /// has read through Rondel has changed. It sees the stat itself at its base. `Modifier` is in <rondel/stats.hpp>.
  template <auto Function, class Owner, class M>
  void modifier(M Owner::* stat, ModifierOptions options = {}) {
    static_assert(std::is_arithmetic_v<M> && !std::is_same_v<M, bool>, "Only a number can be modified.");
    type_.addModifier({{}, &typeOf<Owner>, detail::offsetOf(stat), options.of, &evaluate<Function>});
  }
  /// Declares a modifier of a stat by name, such as "Attributes.strength".
  template <auto Function>
  void modifier(Name stat, ModifierOptions options = {}) {
    type_.addModifier({stat, nullptr, 0, options.of, &evaluate<Function>});
  }
  /// Runs `void T::hook(Entity self, Name field)` when modifiers or a limit have changed one of its own fields, just as
  /// `statChanged` is queued.
  template <auto Hook>
  void onStatChanged() {
    noteMethod<Hook>();
    type_->onStatChanged = [](void* component, Entity self, Name field) {
      detail::callOn<Hook>(*static_cast<T*>(component), self, field);
    };
  }
  /// Runs `void T::hook(Entity self, const Value& from, const Value& to)` when a field that is described already has
  /// been changed from outside: by a rule, a write by name, an attach over the component, modifiers or its limit.
  /// A spawn, a restore and a write through a pointer do not run it.
  template <auto Hook, class M, class Owner>
  void onChanged(M Owner::* member) {
    noteMethod<Hook>();
    type_.setChangeHook(offsetOf(member),
                        [](const TypeInfo& /*type*/, void* component, Entity self, const Value& from, const Value& to) {
                          detail::callOn<Hook>(*static_cast<T*>(component), self, from, to);
                        });
  }

  /// Runs `static void T::pass(World&, double dt)` once in each update, as a handler on the world entity.
  template <auto Pass>
  void pass(HandlerOptions options = {}) {
    constexpr bool fits = std::is_convertible_v<decltype(Pass), void (*)(World&, double)>;
    static_assert(fits, "A pass is `static void T::pass(rondel::World&, double dt)`.");
    if constexpr (fits) type_.addHandler(events::update, options, &detail::passStep<Pass>).pass = true;
  }

  /// In each update, dispatches `keyword` on every entity that has a `T`, at the cost of a plain loop wherever nothing
  /// else listens. `P T::send(double dt)` makes the payload; it may return an empty `std::optional<P>` to send none.
  /// `void T::handler(P&, Siblings&...)` is declared as by `on`.
  template <auto Send, auto Handler, class P>
  void batch(const Keyword<P>& keyword, BatchOptions options = {}) {
    static_assert(!detail::PartsOf<Handler>::isEvent,
                  "A batched handler takes the bare payload: `void T::handler(P&)`.");
    static_assert(std::is_invocable_v<decltype(Send), T&, double> || std::is_invocable_v<decltype(Send), double>,
                  "A batch's send is `P T::send(double dt)`.");
    using Sent = decltype(detail::callOn<Send>(defaults_, 0.0));
    static_assert(std::is_same_v<Sent, P> || std::is_same_v<Sent, std::optional<P>>,
                  "A batch's `send(double dt)` returns the keyword's payload, or a std::optional of it.");
    on<Handler>(keyword, {.priority = options.priority});
    noteMethod<Send>();
    HandlerInfo& pass =
        type_.addHandler(events::update, {.priority = options.passPriority}, &detail::Batch<T, Send, Handler>::step);
    pass.pass = true;
    pass.sends = Name(keyword);
  }

  /// Hooks are `void T::hook(Entity self)`. These two run exactly once in a component's life, however it comes and
  /// goes, while it and its siblings are readable. Attaching over it runs neither, and keeps the members that are not
  /// fields.
  /// A restore is no coming or going, and runs neither: a component that it brings back is detached a second time.
  /// A detach hook cannot keep its component: to renew one, handle `componentRemoved`.
  template <auto Hook>
  void onAttach() {
    noteMethod<Hook>();
    type_->onAttach = &hook<Hook>;
  }
  template <auto Hook>
  void onDetach() {
    noteMethod<Hook>();
    type_->onDetach = &hook<Hook>;
  }
  /// Runs after any change to the entity's set of components, and after a restore. It may only cache pointers.
  template <auto Hook>
  void onLink() {
    noteMethod<Hook>();
    type_->onLink = &hook<Hook>;
  }

 private:
  friend const TypePtr& typeOf<T>();
  friend struct detail::SpecAccess;
  template <auto... Methods>
  friend class detail::Fused;

  static TypePtr build() {
    Spec spec;
    spec.type_->size = sizeof(T);
    spec.type_->alignment = alignof(T);
    spec.type_->trivial = std::is_trivially_copyable_v<T>;
    spec.type_->cppName = detail::cppName<T>();
    spec.type_->lifetime = detail::lifetimeOf<T>;
    spec.type_->tag = &detail::typeTag<T>;
    spec.type_->isTame = detail::Tame<T>;
    if constexpr (detail::HasVital<T>) {
      spec.type_->vitalOffset = spec.offsetOf(T::vital);
      spec.type_->onEmptied = &hook<&T::onEmptied>;
    }
    if constexpr (requires { T::describe(spec); }) {
      T::describe(spec);
    } else {
      Describe<T>::describe(spec);
    }
    return spec.type_.finish(&spec.defaults_);
  }

  template <class M, class Owner>
  [[nodiscard]] std::size_t offsetOf(M Owner::* member) const {
    return static_cast<std::size_t>(reinterpret_cast<const char*>(&(defaults_.*member)) -
                                    reinterpret_cast<const char*>(&defaults_));
  }

  /// Returns whether it may write to any.
  template <class... Siblings>
  bool noteSiblings(detail::Types<Siblings...> /*siblings*/) {
    (type_->siblings.push_back(&typeOf<std::remove_const_t<Siblings>>), ...);
    return (!std::is_const_v<Siblings> || ...);
  }

  template <auto Function>
  void addEvery(EveryOptions options, double seconds, std::optional<std::size_t> offset) {
    static_assert(
        std::is_invocable_v<decltype(Function), T&, Entity> || std::is_invocable_v<decltype(Function), Entity>,
        "The function of a period is `void T::function(rondel::Entity self)`.");
    noteMethod<Function>();
    type_.addEvery(options.priority, &detail::tickStep<T, Function>, seconds, offset);
  }

  template <auto Method>
  void noteMethod() {
    if (detail::isMutableMethod<decltype(Method)>) type_->hasMutableMethods = true;
  }

  template <auto Function>
  static void evaluate(const detail::ModifierInfo& /*info*/, const void* component, Entity holder, Entity subject,
                       detail::Contribution& into) {
    detail::addTermsOf(detail::callOn<Function>(*static_cast<const T*>(component), holder, subject), into);
  }

  template <auto Hook>
  static void hook(const TypeInfo& /*type*/, void* component, Entity self) {
    static_assert(std::is_invocable_v<decltype(Hook), T&, Entity> || std::is_invocable_v<decltype(Hook), Entity>,
                  "A hook is `void T::hook(rondel::Entity self)`.");
    detail::callOn<Hook>(*static_cast<T*>(component), self);
  }

  T defaults_ = T();
  detail::Description type_{&typeOf<T>};
};

template <class T>
const TypePtr& typeOf() {
  detail::requireDescribed<T>();
  static const TypePtr type = Spec<T>::build();
  return type;
}

}  // namespace rondel

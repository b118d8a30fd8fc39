#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <rondel/core/detail/changes.hpp>
#include <rondel/core/detail/listener.hpp>
#include <rondel/core/event_list.hpp>
#include <rondel/core/instance.hpp>
#include <rondel/core/keyword.hpp>
#include <rondel/core/payload.hpp>
#include <type_traits>
#include <vector>

namespace rondel {

/// What `attachEvent` returns and `removeEvent` takes. Dropping it disconnects nothing.
struct Listener {
  std::uint64_t id = 0;

  friend bool operator==(Listener, Listener) = default;
};

class Prefab;
template <class T>
class Ref;

namespace detail {
[[noreturn]] void throwEmptyRef(const TypeInfo& type);
[[noreturn]] void throwNoWorld();
[[noreturn]] void throwOtherWorld();
/// Throws `Error` if no described field starts there.
const Field& fieldAt(const TypeInfo& type, std::size_t offset);

template <class T, class M>
std::size_t offsetOf(M T::* member) {
  const T sample = T();
  return static_cast<std::size_t>(reinterpret_cast<const char*>(&(sample.*member)) -
                                  reinterpret_cast<const char*>(&sample));
}
}  // namespace detail

/// A handle together with its world. Pass it by value; it must not outlive the world.
///
/// A null or stale handle gives the zero entity, on which every call is safe: it is not alive, has no components, reads
/// as zeros, and ignores dispatch, attach, remove and destroy.
class Entity {
 public:
  Entity() = default;
  Entity(detail::WorldView& world, Handle handle) : world_(&world), handle_(handle) {}

  [[nodiscard]] Handle handle() const { return handle_; }
  operator Handle() const { return handle_; }
  [[nodiscard]] RONDEL_INLINE bool alive() const {
    if (world_ == nullptr) return false;
    if (handle_.slot >= world_->directSlots) [[unlikely]] {
      return detail::isAliveAfterWrites(*world_, handle_);
    }
    return (world_->slotWords[handle_.slot] & (detail::aliveBit | 0xffff'ffffU)) ==
           (detail::aliveBit | handle_.generation);
  }
  /// Whether it is alive, where a `Handle` says only whether it is not null.
  explicit operator bool() const { return alive(); }
  /// Throws `Error` for a default-constructed `Entity`, which has none.
  [[nodiscard]] World& world() const {
    if (world_ == nullptr) detail::throwNoWorld();
    return *world_->owner;
  }
  /// The name of the prefab that it was spawned from, or empty.
  [[nodiscard]] std::string_view prefabName() const;
  /// Dispatches `destroyed`, destroys the children that are left, runs the detach hooks, and ends the chains that are
  /// running on it.
  void destroy() const {
    if (world_ != nullptr) detail::destroy(*world_, handle_);
  }

  /// Gives it a lifetime, in place of any earlier one. Then it gets `expiring`, and is destroyed unless that is
  /// stopped. Throws `Error` for the world entity, or if `seconds` is negative or not finite.
  void destroyAfter(double seconds) const;
  /// What is left of its lifetime. Empty if it has none. In its last update it may be negative.
  [[nodiscard]] std::optional<double> timeLeft() const;

  friend bool operator==(const Entity&, const Entity&) = default;

  // Family

  /// The zero entity if it has none.
  [[nodiscard]] Entity parent() const { return parentOf(*this); }
  /// In their order.
  [[nodiscard]] std::vector<Entity> children() const;
  /// The first child that has this role, or the zero entity.
  [[nodiscard]] Entity child(Name role) const;
  /// What its parent's prefab called it, or empty.
  [[nodiscard]] std::string_view role() const;
  /// Makes it a child of `parent`, at that index or else last, and dispatches `parentChanged`. A null or destroyed
  /// parent means none. Given the parent that it has, it only moves among its siblings. Throws `Error`, and changes
  /// nothing, for a cycle, a depth past 256, the world entity, or a parent in another world. An effect obeys its
  /// stacking there, so it may join another and be destroyed.
  void setParent(Handle parent, std::optional<std::size_t> index = {}) const;
  void setParent(std::same_as<Entity> auto parent, std::optional<std::size_t> index = {}) const {
    if (alive()) parent.requireIn(world_);
    setParent(parent.handle(), index);
  }
  /// `World::spawn`, of an entity that is its last child from the start.
  Entity spawnChild(const Prefab& prefab, std::vector<Instance> components = {}) const;

  // Components

  /// Null if it has none. A component never moves, so the pointer is good until it is removed. A write through it is
  /// seen by the next call, if no other call has come between, and otherwise by the end of the next update.
  template <class T>
  [[nodiscard]] RONDEL_INLINE T* getComponent() const {
    return find<T>(std::is_const_v<T> ? detail::Use::read : detail::Use::write);
  }
  template <class T>
  [[nodiscard]] bool hasComponent() const {
    return find<const T>(detail::Use::presence) != nullptr;
  }
  /// A copy of one member, or zero if it has no such component: `orc.read(&Life::health)`.
  template <class T, class M>
  [[nodiscard]] M read(M T::* member) const {
    const T* component = find<const T>(detail::Use::member);
    if (component == nullptr) return M{};
    if (world_->tracksReads) [[unlikely]] {
      detail::readsMember(*world_, handle_, detail::typeTag<T>, &(component->*member));
    }
    return component->*member;
  }
  /// Starts to fetch these components into the processor's cache, and returns at once. It changes only the speed: in a
  /// large world, call it for the entity that a loop will come to next.
  template <class... T>
  RONDEL_INLINE void prefetch() const {
    if (world_ == nullptr || handle_.slot >= world_->slotWords.size()) return;
    detail::prefetchLine(&world_->slotWords[handle_.slot]);
    (detail::lookUp<const T, true>(*world_).template prefetch<T>(handle_.slot), ...);
  }
  /// Says that you have written to one of its components through a pointer that you had kept, so that this is seen at
  /// once. In a preview, call it before you write through a pointer from outside the preview, too.
  void touch() const {
    if (!alive()) return;
    detail::willWrite(*world_, handle_.slot);
    detail::touch(*world_, handle_.slot);
  }
  /// The checked form of a pointer to its `T`.
  template <class T>
  [[nodiscard]] Ref<T> ref() const {
    return Ref<T>(*this);
  }

  /// Attaches it for `seconds` of world time, or for good. If it has one already, that one takes the new fields and
  /// duration, but a lasting one comes back as it was when the time is up. Returns the component, or null for the zero
  /// entity. Throws `Error` if `T` is not registered, or `seconds` is negative or not finite.
  template <class T>
  RONDEL_INLINE T* attachComponent(T component, std::optional<double> seconds = {}) const {
    static_assert(detail::requireDescribed<T>());
    return detail::attach(world_, handle_, component, seconds);
  }
  /// Returns whether it had one.
  template <class T>
  RONDEL_INLINE bool removeComponent() const {
    return detail::remove<T>(world_, handle_);
  }
  /// Seconds until its `T` expires. Empty if that is lasting, or absent. In its last update it may be negative.
  template <class T>
  [[nodiscard]] std::optional<double> timeLeft() const {
    return hasComponent<T>() ? timeLeft(typeOf<std::remove_const_t<T>>()->name) : std::nullopt;
  }

  // Components by name. A component or field that the world does not know throws `Error`.

  /// Their types, in the order of their names.
  [[nodiscard]] std::vector<TypePtr> components() const;
  [[nodiscard]] bool hasComponent(Name component) const;
  /// Null if it has no such component.
  [[nodiscard]] Value read(Name component, Name field) const;
  /// Returns whether it has that component. If the field has modifiers, this sets its base.
  bool write(Name component, Name field, const Value& value) const;
  /// Returns whether it has the component afterwards.
  bool attachComponent(Instance component, std::optional<double> seconds = {}) const;
  bool removeComponent(Name component) const;
  [[nodiscard]] std::optional<double> timeLeft(Name component) const;
  /// The handlers of one of its components that stand elsewhere than declared, as `$priority` puts them. Setting them
  /// affects dispatches that start later, and throws `Error` for a keyword that has no handler there, or several.
  [[nodiscard]] std::vector<Priority> priorities(Name component) const;
  /// A handler that hears others leaves the dispatches that are running.
  void setPriorities(Name component, std::vector<Priority> priorities) const;

  // Stats. A field that modifiers change holds the result, so `read` gives that.

  /// How a number field comes by its value.
  struct Sheet {
    /// One term of one modifier.
    struct Line {
      Handle holder{};
      Symbol component{};
      /// "add", "increase", "multiply", "set", or one that the stat declares.
      Symbol term{};
      double amount = 0;
      Value key{};
      /// False if a greater one has the same key.
      bool counts = true;
    };

    double base = 0;
    double value = 0;
    /// By their holder's age, their component's name, and then as declared.
    std::vector<Line> modifiers{};
  };
  /// All zeros if it has no such component. Each throws `Error` unless that is a described number field, or an entry
  /// of a map of numbers, as in "factors.fire".
  [[nodiscard]] Sheet explain(Name component, Name field) const;
  template <class T, class M>
  [[nodiscard]] Sheet explain(M T::* member) const {
    return explain(typeOf<T>()->name, detail::fieldAt(*typeOf<T>(), detail::offsetOf(member)).name);
  }
  /// A field's value without its modifiers. For a field that has none, it is what `read` gives.
  [[nodiscard]] Value base(Name component, Name field) const;
  template <class T, class M>
  [[nodiscard]] M base(M T::* member) const {
    return base(typeOf<T>()->name, detail::fieldAt(*typeOf<T>(), detail::offsetOf(member)).name).template as<M>();
  }

  // Events. Every keyword may also be given as a string.

  /// Runs its handlers for the keyword, in order, over this one payload, which holds the results afterwards.
  /// `extras` gives and receives the values that are not fields of the struct.
  template <Described P>
  RONDEL_INLINE Outcome dispatchEvent(const Keyword<std::type_identity_t<P>>& keyword, P& payload,
                                      Payload* extras = nullptr) const {
    if (extras != nullptr) detail::addDefaults(world_, keyword, *extras);
    return detail::dispatch(world_, handle_, keyword, detail::refTo(payload), extras);
  }
  /// Dispatches a payload that is written in braces, temporary or constant.
  template <Described P>
  RONDEL_INLINE Outcome dispatchEvent(const Keyword<P>& keyword, std::type_identity_t<P>&& payload,
                                      Payload* extras = nullptr) const {
    return dispatchEvent(keyword, payload, extras);
  }
  template <Described P>
  Outcome dispatchEvent(const Keyword<std::type_identity_t<P>>& keyword, const P& payload,
                        Payload* extras = nullptr) const {
    P copy = payload;
    return dispatchEvent(keyword, copy, extras);
  }
  /// Only for the compiler's message about a payload that does not fit.
  template <class P, class Given>
    requires(!std::is_void_v<P> && !std::is_convertible_v<Given, const Payload&> &&
             !(Described<P> && std::is_convertible_v<Given, const P&>))
  Outcome dispatchEvent(const Keyword<P>& /*keyword*/, Given&& /*payload*/) const {
    static_assert(detail::requireDescribed<P>() && std::is_void_v<Given>, "That is not this keyword's payload.");
    return {};
  }
  /// Dispatches values by name. Throws `Error` if one does not fit its field.
  Outcome dispatchEvent(Name keyword, Payload& data) const {
    return detail::dispatchData(world_, handle_, keyword, data);
  }
  Outcome dispatchEvent(Name keyword, const Payload& data) const;
  Outcome dispatchEvent(Name keyword) const { return detail::dispatch(world_, handle_, keyword, {}, nullptr); }

  /// Dispatches when the outermost dispatch has ended, first in first out; at once if none is running.
  template <Described P>
  void queueEvent(const Keyword<P>& keyword, std::type_identity_t<P> payload) const {
    if (world_ != nullptr) detail::enqueue(*world_, handle_, keyword, detail::refTo(payload), nullptr);
  }
  template <Described P>
  void queueEvent(const Keyword<P>& keyword, std::type_identity_t<P> payload, Payload extras) const {
    if (world_ != nullptr) detail::enqueue(*world_, handle_, keyword, detail::refTo(payload), &extras);
  }
  template <Described P>
  void queueEvent(std::string_view keyword, P payload) const {
    queueEvent(Keyword<P>(keyword), std::move(payload));
  }
  void queueEvent(Name keyword, Payload data = {}) const;

  /// Stops the innermost dispatch that is running on this entity, if there is one.
  void stopEvent() const;

  /// Adds a listener, which takes `Event<P>&`, `Event<>&` or the bare `P&`. It runs after the components' handlers of
  /// the same priority, and lasts until it is removed or the entity is destroyed. With `of` or `as` it hears others:
  /// `{.of = Scope::any}` on the world entity serves all health bars.
  template <class P, class F>
  Listener attachEvent(const Keyword<P>& keyword, F listener, HandlerOptions options = {}) const {
    return listen(keyword, detail::typeGetter<P>(), detail::makeListener<P>(std::move(listener)), options);
  }
  template <class F>
  Listener attachEvent(Name keyword, F listener, HandlerOptions options = {}) const {
    return attachEvent(Keyword<detail::ListenedPayload<F>>(keyword.view()), std::move(listener), options);
  }
  /// Returns whether that listener was there.
  bool removeEvent(Name keyword, Listener listener) const;

  /// Its handlers and listeners for the keyword, in running order. Allocates nothing.
  [[nodiscard]] EventList getEventList(Name keyword) const;

 private:
  /// It takes a copy, so that a loop need not put its entity in memory on the turns that never ask.
  static Entity parentOf(Entity child);
  friend struct detail::Access;
  friend class World;
  template <class T>
  [[nodiscard]] RONDEL_INLINE T* find(detail::Use use) const {
    return world_ != nullptr ? detail::findComponent<T>(*world_, handle_, use) : nullptr;
  }
  void requireIn(const detail::WorldView* world) const {
    if (world_ != world && world_ != nullptr) detail::throwOtherWorld();
  }
  Listener listen(Name keyword, detail::TypeGetter payload, detail::ListenerPtr listener, HandlerOptions options) const;

  detail::WorldView* world_ = nullptr;
  Handle handle_;
};

namespace detail {
/// `Entity::attachComponent`. If the component is new, its handlers stand at these priorities from the start.
bool attachWithPriorities(Entity entity, Instance component, std::optional<double> seconds,
                          std::vector<Priority> priorities);
}  // namespace detail

/// Gives whichever `T` its entity has now, or null. Unlike a pointer, it survives removal and restore.
template <class T>
class Ref {
 public:
  Ref() = default;
  explicit Ref(Entity entity) : entity_(entity) {}

  [[nodiscard]] T* get() const { return entity_.getComponent<T>(); }
  explicit operator bool() const { return entity_.hasComponent<T>(); }
  /// Both throw `Error` if there is none.
  T& operator*() const { return *operator->(); }
  T* operator->() const {
    T* component = get();
    if (component == nullptr) detail::throwEmptyRef(*typeOf<std::remove_const_t<T>>());
    return component;
  }
  [[nodiscard]] Entity entity() const { return entity_; }

  friend bool operator==(const Ref&, const Ref&) = default;

 private:
  Entity entity_;
};

}  // namespace rondel

template <>
struct std::hash<rondel::Entity> : std::hash<rondel::Handle> {};

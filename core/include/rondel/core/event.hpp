#pragma once

#include <rondel/core/entity.hpp>

namespace rondel {

/// A running dispatch, as a handler sees it. `Event<>` suits any keyword, and reaches the payload by name.
/// It is good only until the handler returns.
template <>
class Event<void> {
 public:
  Event(detail::Frame& frame, Handle holder, void* /*payload*/ = nullptr) : frame_(&frame), holder_(holder) {}

  /// The entity that holds the handler or the listener.
  [[nodiscard]] Entity self() const { return entity(holder_); }
  /// The entity that it was dispatched on. That is `self`, but for a handler or a listener that hears others.
  [[nodiscard]] Entity subject() const { return entity(frame_->subject); }
  /// Another entity of the same world: `hit.entity(hit->source)`.
  [[nodiscard]] Entity entity(Handle handle) const { return {*frame_->world, handle}; }
  [[nodiscard]] World& world() const { return *frame_->world->owner; }
  [[nodiscard]] std::string_view keyword() const;

  /// Ends this dispatch and no other. The running handler finishes, and `always` handlers still run.
  void stopEvent() const {
    if (stopped()) return;
    frame_->flags |= detail::Frame::stopped;
    frame_->stoppedBy = frame_->world->top == frame_ ? frame_->step->storage->name : detail::runningComponent(*frame_);
  }
  [[nodiscard]] bool stopped() const { return (frame_->flags & detail::Frame::stopped) != 0; }
  /// The component that stopped it first, "listener", or empty.
  [[nodiscard]] std::string_view stoppedBy() const { return frame_->stoppedBy.view(); }

  /// Runs this keyword on another entity, over this same payload. A stop there stops it here too. On the zero
  /// entity it does nothing.
  Outcome forward(Handle target) const;

  /// A field or an extra value. A missing one reads as its declared default, else zero.
  /// Throws `Error` if it is of another kind.
  template <class T>
  [[nodiscard]] T get(Name name) const {
    static_assert(!std::is_same_v<T, std::string_view>, "The view would dangle: ask for a Symbol or a std::string.");
    RONDEL_TRY { return value(name).as<T>(); }
    RONDEL_BEFORE_RETHROW(Payload::rethrowAbout(name))
  }
  /// Sets a field or an extra value. Throws `Error` if it does not fit the field, or the extra's declaration.
  void set(Symbol name, Value value) const;
  /// Whether it is a field, or an extra value that was given or declared.
  [[nodiscard]] bool has(Name name) const;
  /// A copy of all its fields and extra values.
  [[nodiscard]] Payload values() const;

 private:
  template <class>
  friend class Event;
  friend struct detail::Access;
  [[nodiscard]] Value value(Name name) const;

  detail::Frame* frame_;
  Handle holder_;
};

/// A running dispatch whose payload is a `P`: `hit->amount`. All its handlers share that one payload.
template <class P>
class Event : public Event<void> {
 public:
  Event(detail::Frame& frame, Handle holder, void* payload)
      : Event<void>(frame, holder), payload_(static_cast<P*>(payload)) {}

  P& operator*() const { return *payload_; }
  P* operator->() const { return payload_; }

 private:
  P* payload_;
};

}  // namespace rondel

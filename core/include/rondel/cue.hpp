#pragma once

// What a `Rollback` or a `Mirror` tells the part of a game that shows it: its *view*.

#include <functional>
#include <rondel/core.hpp>
#include <vector>

namespace rondel {

/// The entities that came and went since the view was last told. See to those that went first: a handle that is in both
/// lists has been given to another entity.
struct Turnover {
  std::vector<Handle> went{};
  /// Oldest first.
  std::vector<Entity> came{};
};

template <class P = void>
struct Cue;

/// An event, as it was when all its handlers had run.
template <>
struct Cue<void> {
  /// Of the match. For a mirror, the number of the first packet that had it.
  int frame = 0;
  double time = 0;
  /// It may be gone by now. If the cue is `cancelled`, its handle may even name another entity.
  Entity subject{};
  /// The payload's fields and the extra values, by name.
  Payload values{};
  bool stopped = false;
  /// Whether it takes back an earlier cue with the same values, as that did not happen after all.
  bool cancelled = false;
};

template <class P>
struct Cue : Cue<void> {
  /// Members that are no fields have their defaults.
  P payload{};

  const P* operator->() const { return &payload; }
};

namespace detail {

/// A view's wish to hear of one keyword.
struct CueFunction {
  Symbol keyword{};
  TypeGetter payload = nullptr;
  std::function<void(const Cue<>&)> call{};
};

/// Gives a payload struct those of the values that are its fields.
void fillPayload(const TypeInfo& type, void* payload, const Payload& values);

template <class P, class F>
CueFunction cueFunction(const Keyword<P>& keyword, F function) {
  return {Name(keyword), typeGetter<P>(), [function = std::move(function)](const Cue<>& cue) mutable {
            if constexpr (std::is_void_v<P>) {
              function(cue);
            } else {
              Cue<P> typed{cue};
              fillPayload(*typeOf<P>(), &typed.payload, cue.values);
              function(std::as_const(typed));
            }
          }};
}

}  // namespace detail
}  // namespace rondel

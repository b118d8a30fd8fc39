#pragma once

#include <rondel/core/trace.hpp>

namespace rondel::detail {

/// The world's signals. Made when the first slot connects; only signals.cpp knows what they are.
class Observers : public Tracer {
 public:
  virtual void spawned(Entity entity) = 0;
  virtual void destroyed(Entity entity) = 0;
};

}  // namespace rondel::detail

#pragma once

#include <map>
#include <rondel/core/world.hpp>

#include "text.hpp"

namespace rondel::detail {

/// What a trace calls entities, also after they are gone.
class EntityLabels {
 public:
  /// The game's own names, if it has any.
  NameOf own;

  /// `number` is that of the latest line that may speak of it.
  void remember(Entity entity, std::uint64_t number);
  /// For a handle that has been given out anew, after a restore.
  void forget(Handle entity) { known_.erase(entity); }
  void forgetBefore(std::uint64_t number);

  [[nodiscard]] std::string nameOf(Handle entity) const;
  [[nodiscard]] Symbol prefabOf(Handle entity) const;

 private:
  struct Known {
    std::string label{};
    Symbol prefab{};
    std::uint64_t number = 0;
  };

  std::map<Handle, Known> known_;
};

}  // namespace rondel::detail

#pragma once

#include <rondel/prefabs/library.hpp>

namespace rondel::detail {

/// The files that some paths stand for.
struct Inputs {
  Paths libraries{};
  Paths scenarios{};

  friend bool operator==(const Inputs&, const Inputs&) = default;
};

/// Has `load` take the libraries together, for a caller that also loads each scenario. If they do not load, it leaves
/// out the .rules files that scenarios include, as those may need their scenario's prefabs or tables, and are checked
/// with it. If that fails too, it throws the second `LoadError` only where that has less to say, and nothing new.
Library loadBesideScenarios(Inputs& inputs, const LoadOptions& options,
                            const std::function<Library(const Paths&)>& load);

}  // namespace rondel::detail

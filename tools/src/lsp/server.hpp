#pragma once

#include <iosfwd>
#include <rondel/core/registry.hpp>
#include <rondel/prefabs/files.hpp>

namespace rondel::detail {

/// Speaks the Language Server Protocol until the editor says `exit`, or the input ends. With no paths, it takes the
/// editor's folders. Returns whether a `shutdown` came first.
bool serveEditor(const Registry& registry, const Paths& paths, std::istream& in, std::ostream& out);

}  // namespace rondel::detail

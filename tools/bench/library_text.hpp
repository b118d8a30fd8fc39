#pragma once

#include <string>

namespace bench {

/// So many prefabs, one to a line from the second on, in families of ten: a parent with four components, and nine
/// children that each edit two.
std::string libraryText(std::size_t count);

}  // namespace bench

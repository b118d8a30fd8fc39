#pragma once

#include <map>
#include <rondel/core/shared.hpp>
#include <rondel/core/type_info.hpp>
#include <string>

namespace rondel::detail {

/// The C++ types of the lists and maps that files declare. Each is shared with the prefab until a rule assigns it.
template <class Item>
using SharedList = Shared<std::vector<Item>>;
using SharedMap = Shared<std::map<std::string, double>>;

/// A type that a rule may hold, or hold something that holds it, without keeping itself alive.
TypePtr withoutRules(const TypeInfo& type);

/// Gives a component that a file or another language defines its offsets, size and lifetime. Its fields hold their
/// defaults in `initial`. If it starts with a struct of that language's, the fields whose offsets lie in that keep
/// them.
TypeInfo layOut(TypeInfo type, std::size_t structSize = 0);

}  // namespace rondel::detail

#pragma once

// The actions on lists, maps, records and optionals. The site's type is that of the first argument.

#include "rules/vm/program.hpp"

namespace rondel::detail::lang {

/// Empty if it is out of range. Throws `Fault` for a fraction.
std::optional<std::size_t> indexWithin(double index, std::size_t count);
[[noreturn]] void failIndex(double index, std::size_t count);
[[noreturn]] void failKey(Symbol key, std::span<const std::string_view> keys);

/// A list, a record or an optional of its arguments; and a map of its keys, in order, and then its values.
Cell makeRow(const Call& call);
/// `[container, index or key]`. The first throws `Fault` if it is missing, and the second gives a third argument.
Cell itemOf(const Call& call);
Cell itemOrElse(const Call& call);
/// The column of a record that has the site's number, or an optional's item.
Cell columnOf(const Call& call);
Cell isAbsent(const Call& call);
/// `[container, index or key, value]`, or for a record or an optional `[container, value]`: it with that item replaced.
Cell withItem(const Call& call);
/// `withItem`, for the `let` that is given the result. Until `share` is next called on it, it is changed in place.
Cell withOwnItem(const Call& call);
Cell share(const Call& call);

/// `[a, b]`
Cell joinLists(const Call& call);
Cell areEqual(const Call& call);
/// `[item or key, container]`. Here the site's type is the container's.
Cell isIn(const Call& call);

// A comprehension starts a list, adds each item with its keys to sort by, and sorts it.

/// `[source]`. The site's number is that of the cells for each item.
Cell startList(const Call& call);
/// `[list, item, key...]`
Cell addToList(const Call& call);
/// `[list]`. The site's type is a record of the keys' types.
Cell sortList(const Call& call);

// The built-in functions of those names.

Cell count(const Call& call);
Cell first(const Call& call);
Cell last(const Call& call);
Cell take(const Call& call);
Cell drop(const Call& call);
Cell reverse(const Call& call);
Cell permutations(const Call& call);
Cell indexOf(const Call& call);
Cell range(const Call& call);
Cell keys(const Call& call);

}  // namespace rondel::detail::lang

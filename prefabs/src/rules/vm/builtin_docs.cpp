#include <algorithm>

#include "format.hpp"
#include "rules/vm/builtins.hpp"

namespace rondel::detail::lang {
namespace {

constexpr std::pair<std::string_view, std::string_view> builtinDocs[]{
    {"min", "The least of some numbers. Of an empty list, 0."},
    {"max", "The greatest of some numbers. Of an empty list, 0."},
    {"clamp", "A number, kept within two bounds."},
    {"abs", "A number without its sign."},
    {"floor", "A number rounded down, to a whole one or to a step."},
    {"ceil", "A number rounded up, to a whole one or to a step."},
    {"round", "The nearest whole number or step, with halves going up."},
    {"roundHalfDown", "The nearest whole number or step, with halves going down."},
    {"sqrt", "The square root of a number."},
    {"pow", "A number raised to a power."},
    {"exp", "The number e raised to a power."},
    {"log", "The natural logarithm of a number."},
    {"count", "The number of a list's items, or of a map's keys."},
    {"sum", "The sum of a list of numbers."},
    {"product", "The product of a list of numbers. Of an empty one, 1."},
    {"first", "A list's first item. Of an empty one, 0, empty or null."},
    {"last", "A list's last item. Of an empty one, 0, empty or null."},
    {"take", "A list of the first so many items, or of all if there are fewer."},
    {"drop", "A list without its first so many items."},
    {"reverse", "A list from its end."},
    {"permutations", "A list of every order of a list of up to 9 items."},
    {"indexOf", "The number at which an item first stands in a list, or -1."},
    {"range", "The list of the numbers from 0 to one less than the count."},
    {"keys", "A list of a map's keys, sorted."},
    {"lookup", "The item at an index or a key, or else the fallback."},
    {"roll", "The number that so many dice add up to."},
    {"chance", "A flag that is true with that probability, from 0 to 1."},
    {"pick", "An item of a list, at random."},
    {"shuffle", "A list in a random order."},
    {"alive", "A flag: whether the entity has not been destroyed."},
    {"has", "A flag: whether the entity has that component."},
    {"kind", "The name of the entity's prefab, as text."},
    {"entities", "A list of all entities that have those components, oldest first."},
    {"prefabs", "A sorted list of the names of the prefabs that can be spawned, and have those components."},
    {"timeLeft", "The seconds until that component, or the entity itself, expires; or 0 if it does not."},
    {"parentOf", "The entity's parent, or null."},
    {"children", "A list of the entity's children, in order."},
    {"placeOf", "The entity's number among its parent's children, or -1 if it has no parent."},
    {"child", "The entity's first child that has that role, or null."},
    {"base", "The number that a field has without its modifiers."},
    {"note", "Adds a line to the trace, and changes nothing."},
    {"stopped", "A flag: whether this event has been stopped."},
    {"stop", "Ends this event's chain, but not this rule."},
    {"forward", "Runs this event, with this same payload, on another entity."},
    {"dispatch", "Runs an event on an entity now, and gives its values as they are afterwards."},
    {"queue", "Runs an event on an entity once the outermost event has ended."},
    {"attach", "Gives the entity a component, for good or for so many seconds."},
    {"remove", "Takes a component off the entity."},
    {"spawn", "Makes an entity with its children, and gives it."},
    {"destroy", "Destroys the entity, and its children."},
    {"destroyAfter", "Destroys the entity in so many seconds."},
    {"setParent", "Moves the entity to another parent, or to none for null."},
};

}  // namespace

std::string usageOfBuiltin(std::string_view name) {
  std::vector<std::string> ways;
  for (const Builtin& builtin : builtins()) {
    if (builtin.name == name) ways.push_back(formatted("{}({})", builtin.name, builtin.usage));
  }
  return joined(ways, " or ");
}

std::string_view docOfBuiltin(std::string_view name) {
  const auto* found = std::ranges::find_if(builtinDocs, [&](const auto& entry) { return entry.first == name; });
  return found != std::end(builtinDocs) ? found->second : "";
}

}  // namespace rondel::detail::lang

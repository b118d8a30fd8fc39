#include "trace/inspection.hpp"

#include <rondel/effects.hpp>
#include <rondel/tools/inspect.hpp>

#include "format.hpp"
#include "handle_text.hpp"
#include "sheet.hpp"

namespace rondel {
namespace detail {
namespace {

/// Of the children, and of the handlers of one chain.
constexpr std::size_t mostListed = 200;

std::string timeLeftText(std::optional<double> seconds) { return seconds ? brief(*seconds) + " s left" : ""; }

/// For an effect, with its stacks and its turns.
std::string lifeText(Entity entity) {
  std::vector<std::string> parts;
  if (hasStandardEffects(entity.world()) && entity.hasComponent<Effect>()) {
    const Effect effect = *entity.getComponent<const Effect>();
    if (effect.stacks != 1) parts.push_back(formatted("{} stacks", effect.stacks));
    if (effect.clock != Effect::Clock::seconds && effect.clock != Effect::Clock::none)
      parts.push_back(formatted("{} turn{} left", effect.turnsLeft, effect.turnsLeft == 1 ? "" : "s"));
  }
  if (entity.timeLeft()) parts.push_back(timeLeftText(entity.timeLeft()));
  return joined(parts, ", ");
}

Value::Map mention(Entity entity, const NameOf& name) {
  return {{"id", handleText(entity)},
          {"name", nameOrLabel(entity, name)},
          {"prefab", entity.prefabName()},
          {"life", lifeText(entity)}};
}

Value::List fieldsOf(Entity entity, const TypeInfo& type, const NameOf& label) {
  Value::List all;
  for (const Field& field : type.fields) {
    Value::List madeOf;
    for (const std::vector<Value>& sentence : explainStat(entity, type.name, field.name))
      madeOf.emplace_back(spoken(sentence, label));
    const Value base = entity.base(type.name, field.name);
    const bool isText = base.kind() == Value::Kind::text;
    const bool isPlain = isText || base.kind() == Value::Kind::number || base.kind() == Value::Kind::boolean;
    all.emplace_back(Value::Map{{"name", field.name},
                                {"value", rounded(entity.read(type.name, field.name), label)},
                                {"base", isText    ? base
                                         : isPlain ? Value(rounded(base))
                                                   : Value()},
                                {"madeOf", std::move(madeOf)}});
  }
  return all;
}

Value::List chainsOf(Entity entity, const NameOf& label) {
  Value::List all;
  for (const EventInfo& event : entity.world().registry().events()) {
    Value::List handlers;
    for (const EventList::Entry& entry : entity.getEventList(event.keyword)) {
      if (handlers.size() == mostListed) {
        handlers.emplace_back("and more");
        break;
      }
      handlers.emplace_back(formatted("{} {}{}{}", entry.priority, entry.component,
                                      entry.holder != entity.handle() ? " of " + label(entry.holder) : "",
                                      entry.always ? " (always)" : ""));
    }
    if (!handlers.empty()) all.emplace_back(Value::Map{{"keyword", event.keyword}, {"handlers", std::move(handlers)}});
  }
  return all;
}

std::string textAt(const Value& object, std::string_view key) {
  return plain(object.find(key)->as<std::string_view>());
}

std::string mentionText(const Value& mention) {
  std::string text = textAt(mention, "name");
  const std::string prefab = textAt(mention, "prefab");
  if (!prefab.empty() && !text.starts_with(prefab + '#')) text += " (" + prefab + ')';
  return textAt(mention, "life").empty() ? text : text + ", " + textAt(mention, "life");
}

std::string listText(const Value& texts, std::string_view separator) {
  std::vector<std::string> all;
  for (const Value& text : texts.items()) all.push_back(plain(text.as<std::string_view>()));
  return joined(all, separator);
}

}  // namespace

std::string nameOrLabel(Entity entity, const NameOf& name) {
  const std::string own = name ? name(entity) : "";
  return own.empty() ? labelOf(entity) : own;
}

bool hasStandardEffects(const World& world) { return world.registry().findComponent("Effect") == typeOf<Effect>(); }

Value inspectionOf(Entity entity, const NameOf& name) {
  const NameOf label = [&](Handle other) { return nameOrLabel(entity.world().entity(other), name); };
  Value::List components;
  for (const TypePtr& type : entity.components()) {
    components.emplace_back(Value::Map{{"name", type->name},
                                       {"life", timeLeftText(entity.timeLeft(type->name))},
                                       {"fields", fieldsOf(entity, *type, label)}});
  }
  const std::vector<Entity> children = entity.children();
  Value::List listed;
  for (const Entity child : std::span(children).first(std::min(children.size(), mostListed)))
    listed.emplace_back(mention(child, name));
  Value::Map all = mention(entity, name);
  all.insert(all.end(), {{"parent", entity.parent() ? Value(mention(entity.parent(), name)) : Value()},
                         {"components", std::move(components)},
                         {"moreChildren", children.size() - listed.size()},
                         {"children", listed},
                         {"chains", chainsOf(entity, label)}});
  return all;
}

}  // namespace detail

std::string inspect(Entity entity, const std::function<std::string(Handle)>& name) {
  using namespace detail;
  if (!entity.alive()) return "no entity\n";
  const Value all = inspectionOf(entity, name);
  std::string text = mentionText(all);
  if (const Value& parent = *all.find("parent"); !parent.isNull()) text += ", a child of " + textAt(parent, "name");
  text += '\n';
  for (const Value& component : all.find("components")->items()) {
    text += formatted("  {}{}{}\n", textAt(component, "name"), textAt(component, "life").empty() ? "" : ", ",
                      textAt(component, "life"));
    Rows rows;
    for (const Value& field : component.find("fields")->items())
      rows.push_back({textAt(field, "name"), textAt(field, "value"), listText(*field.find("madeOf"), "; ")});
    text += indented(table(rows), 4);
  }
  for (const Value& child : all.find("children")->items()) text += formatted("  child {}\n", mentionText(child));
  if (const auto more = all.find("moreChildren")->as<std::size_t>(); more != 0)
    text += formatted("  and {} more children\n", more);
  for (const Value& chain : all.find("chains")->items())
    text += formatted("  on {}: {}\n", textAt(chain, "keyword"), listText(*chain.find("handlers"), ", "));
  return text;
}

}  // namespace rondel

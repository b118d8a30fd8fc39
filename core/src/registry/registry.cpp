
#include <algorithm>
#include <atomic>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/registry.hpp>
#include <rondel/stats.hpp>
#include <tuple>

#include "format.hpp"
#include "reflect/types.hpp"
#include "registry/catalog.hpp"

namespace rondel {
namespace {

template <class Components>
auto placeOfComponent(Components& components, Name name) {
  return std::ranges::lower_bound(components, name.view(), {}, [](const TypePtr& type) { return type->name.view(); });
}

template <class Events>
auto placeOfEvent(Events& events, Name name) {
  return std::ranges::lower_bound(events, name.view(), {}, [](const EventInfo& event) { return event.keyword.view(); });
}

const FieldType* typeOfExtra(Name keyword, const Payload::Entry& extra) {
  switch (extra.value.kind()) {
    case Value::Kind::boolean:
      return &detail::fieldType<bool>;
    case Value::Kind::number:
      return &detail::fieldType<double>;
    case Value::Kind::text:
      return &detail::fieldType<Symbol>;
    case Value::Kind::entity:
      return &detail::fieldType<Handle>;
    default:
      throw Error(formatted("the default of {} on {} must be a number, a bool, text or a handle, not {}",
                            detail::quote(extra.name.view()), detail::quote(keyword.view()), extra.value.str()));
  }
}

bool holdsTheSame(const FieldType& a, const FieldType& b) {
  if (a.item != nullptr && b.item != nullptr) return a.kind == b.kind && holdsTheSame(*a.item, *b.item);
  return (a.isNumber() && b.isNumber()) || a.str() == b.str();
}

/// `known`, with all that `added` says.
EventInfo merged(EventInfo known, const EventInfo& added) {
  detail::checkPayload(added.keyword, known.payload, added.payload);
  known.keyword = added.keyword;
  if (!known.payload) known.payload = added.payload;
  if (!added.doc.empty()) known.doc = added.doc;
  for (const Field& extra : added.extras) {
    if (const Field* field = known.payload ? known.payload->findField(extra.name) : nullptr) {
      if (holdsTheSame(*field->type, *extra.type)) continue;
      throw Error(formatted("{} already has the value {}, which is {}, not {}: rename this value, or the keyword",
                            detail::quote(known.keyword.view()), detail::quote(extra.name.view()), field->type->str(),
                            extra.type->str()));
    }
    const auto same = std::ranges::find(known.extras, extra.name, &Field::name);
    if (same == known.extras.end()) {
      known.extras.push_back(extra);
    } else {
      *same = extra;
    }
  }
  for (const Field& extra : known.extras) {
    if (known.payload && known.payload->findField(extra.name) != nullptr) {
      throw Error(formatted("{} is a field of the payload of {}, so it cannot also be an extra value",
                            detail::quote(extra.name.view()), detail::quote(known.keyword.view())));
    }
  }
  return known;
}

bool usesReplaced(const Registry& registry, const detail::Fusion& fusion) {
  return std::ranges::any_of(fusion.parts, [&](const detail::Fusion::Part& part) {
    return part.type != nullptr && detail::isReplaced(registry, *part.type());
  });
}

/// Where a fused handler stands in a chain whose priorities are the declared ones.
auto rankOf(const Registry& registry, Symbol keyword, const detail::Fusion::Part& part) {
  for (const TypePtr& type : registry.components()) {
    const auto found = std::ranges::find_if(type->handlers, [&](const HandlerInfo& handler) {
      return handler.keyword == keyword && part.is(*type, handler);
    });
    if (found != type->handlers.end())
      return std::tuple(-std::int64_t{found->priority}, type->name.view(), found - type->handlers.begin());
  }
  if (part.type != nullptr && !registry.findComponent(part.type()->name))
    detail::throwUnknownComponent(registry, part.type()->name);
  throw Error(formatted("cannot fuse: {} does not declare that method as a handler of {}",
                        part.type != nullptr ? part.type()->name.view() : "a registered component",
                        detail::quote(keyword.view())));
}

}  // namespace

bool detail::Fusion::Part::is(const TypeInfo& owner, const HandlerInfo& handler) const {
  if (type == nullptr) return handler.method == method;
  return sameType(*type(), owner) && index < owner.handlers.size() && &owner.handlers[index] == &handler;
}

std::size_t detail::indexOfHandler(const TypeInfo& type, Name keyword, const void* method) {
  const auto found = std::ranges::find_if(type.handlers, [&](const HandlerInfo& handler) {
    return Name(handler.keyword) == keyword && handler.method == method;
  });
  return static_cast<std::size_t>(found - type.handlers.begin());
}

std::uint32_t detail::nextRevision() {
  static std::atomic<std::uint32_t> count;
  return ++count;
}

void Update::describe(Spec<Update>& spec) {
  spec.name("Update");
  spec.field("dt", &Update::dt, {.min = 0, .doc = "Seconds since the last update."});
}

void ComponentChange::describe(Spec<ComponentChange>& spec) {
  spec.name("ComponentChange");
  spec.field("component", &ComponentChange::component, {.doc = "The component's name."});
}

void ParentChange::describe(Spec<ParentChange>& spec) {
  spec.name("ParentChange");
  spec.field("from", &ParentChange::from, {.doc = "The parent that it had, or null."});
  spec.field("to", &ParentChange::to, {.doc = "The parent that it has, or null."});
}

void StatChange::describe(Spec<StatChange>& spec) {
  spec.name("StatChange");
  spec.field("stat", &StatChange::stat, {.doc = "Such as \"Life.max\"."});
  spec.field("from", &StatChange::from, {.doc = "Its value before."});
  spec.field("to", &StatChange::to, {.doc = "Its value after."});
}

const Field* EventInfo::findValue(Name name) const {
  if (const Field* field = payload ? payload->findField(name) : nullptr) return field;
  const auto found = std::ranges::find_if(extras, [&](const Field& extra) { return Name(extra.name) == name; });
  return found == extras.end() ? nullptr : &*found;
}

Registry::Registry() : catalog_(std::make_shared<detail::Catalog>()) {
  addEvent(events::update,
           "Time passed. Sent to each entity that listens, then to the world entity, whose handlers are the passes.");
  addEvent(events::spawned, "The entity is new, and all its components are in place.");
  addEvent(events::destroyed, "The entity is being destroyed. Its components are still readable.");
  addEvent(events::componentAttached,
           "The entity gained a component. Not sent for a spawn, or an attach over an existing one.");
  addEvent(events::componentRemoved, "The entity lost a component. Not sent for a destroy.");
  addEvent(events::parentChanged, "The entity has another parent. Not sent for a spawn or a destroy.");
  addEvent(events::expiring, "The entity's lifetime is up. Unless this is stopped, it is then destroyed.");
  addEvent(events::statChanged,
           "Modifiers or a limit have changed a field. Queued, and not sent for the entity's own spawn.");
}

detail::Catalog& Registry::edit() {
  if (catalog_.use_count() > 1) catalog_ = std::make_shared<detail::Catalog>(*catalog_);
  return *catalog_;
}

void Registry::add(const TypePtr& component) {
  const TypePtr old = findComponent(component->name);
  if (old && detail::isStandard(*this, *component)) return;
  const bool replacesStandard = old && detail::isStandard(*this, *old);
  if (old && !replacesStandard && (old->definition.isNull() || component->definition.isNull())) {
    if (detail::sameType(*old, *component) && old->cppName == component->cppName) return;
    throw Error(formatted("two different components are named {}: rename one", detail::quote(component->name.view())));
  }
  std::vector<EventInfo> handled;
  for (const HandlerInfo& handler : component->handlers) {
    const EventInfo used{.keyword = handler.keyword,
                         .payload = handler.payload != nullptr ? handler.payload() : nullptr};
    auto same = std::ranges::find(handled, handler.keyword, &EventInfo::keyword);
    if (same == handled.end()) {
      const EventInfo* known = findEvent(handler.keyword);
      same = handled.insert(same, known != nullptr ? *known : EventInfo{});
    }
    *same = merged(*same, used);
    if (!handler.as.empty()) detail::requireEntityValue(*same, handler.as);
  }
  for (const detail::ModifierInfo& modifier : component->modifiers) detail::statOf(modifier);
  for (const EventInfo& event : handled) addEvent(event);
  auto& components = edit().components;
  const auto place = placeOfComponent(components, component->name);
  components.insert(old ? components.erase(place) : place, component);
  if (replacesStandard)
    std::erase_if(edit().fusions, [&](const detail::Fusion& fusion) { return usesReplaced(*this, fusion); });
}

void Registry::addEvent(Name keyword, std::string_view doc, const Payload& extras, detail::TypeGetter payload) {
  EventInfo event{.keyword = keyword, .doc = std::string(doc), .payload = payload != nullptr ? payload() : nullptr};
  for (const Payload::Entry& extra : extras) {
    event.extras.push_back({{}, extra.name, typeOfExtra(keyword, extra), 0, extra.value});
  }
  addEvent(event);
}

void Registry::addEvent(const EventInfo& event) {
  const EventInfo* known = findEvent(event.keyword);
  const bool isNew = known == nullptr;
  EventInfo result = merged(isNew ? EventInfo{} : *known, event);
  auto& events = edit().events;
  const auto place = placeOfEvent(events, result.keyword);
  if (isNew) {
    events.insert(place, std::move(result));
  } else {
    *place = std::move(result);
  }
}

void Registry::fuse(const detail::Fusion& fusion) {
  if (usesReplaced(*this, fusion)) return;
  for (std::size_t index = 1; index < fusion.parts.size(); ++index) {
    const auto first = rankOf(*this, fusion.keyword, fusion.parts[index - 1]);
    const auto second = rankOf(*this, fusion.keyword, fusion.parts[index]);
    if (!(first < second)) {
      throw Error(formatted("cannot fuse {}: list the handlers once each, in running order, where {} comes before {}",
                            detail::quote(fusion.keyword.view()), std::get<1>(second), std::get<1>(first)));
    }
  }
  const auto same = [&](const detail::Fusion& known) {
    return known.run == fusion.run && known.keyword == fusion.keyword;
  };
  if (std::ranges::none_of(catalog_->fusions, same)) edit().fusions.push_back(fusion);
}

std::span<const TypePtr> Registry::components() const { return catalog_->components; }

std::span<const EventInfo> Registry::events() const { return catalog_->events; }

TypePtr Registry::findComponent(Name component) const {
  const auto place = placeOfComponent(catalog_->components, component);
  return place != catalog_->components.end() && (*place)->name == component.view() ? *place : nullptr;
}

const EventInfo* Registry::findEvent(Name keyword) const {
  const auto place = placeOfEvent(catalog_->events, keyword);
  return place != catalog_->events.end() && place->keyword == keyword.view() ? &*place : nullptr;
}

void detail::checkPayload(Name keyword, const TypePtr& known, const TypePtr& given) {
  if (known && given && !sameType(*known, *given)) {
    throw Error(
        formatted("the payload of {} is {}, not {}{}: a keyword has one payload type, so give yours another name",
                  detail::quote(keyword.view()), known->name.view(),
                  known->name == given->name ? "another type named " : "", given->name.view()));
  }
}

void detail::requireEntityValue(const EventInfo& event, Name value) {
  const Field* found = event.findValue(value);
  if (found != nullptr && found->type->kind == FieldType::Kind::entity && !found->type->shared) return;
  std::vector<std::string_view> names;
  for (const auto& fields :
       {std::span(event.extras), event.payload ? std::span(event.payload->fields) : std::span<const Field>()}) {
    for (const Field& field : fields) {
      if (field.type->kind == FieldType::Kind::entity) names.push_back(field.name.view());
    }
  }
  throw Error(formatted(R"("as" must name a declared value of {} that is an entity, and {} is none{})",
                        quote(event.keyword.view()), quote(value.view()), spellingHint(value.view(), names)));
}

void detail::throwUnknownComponent(const Registry& registry, Name component) {
  std::vector<std::string_view> names;
  for (const TypePtr& type : registry.components()) names.push_back(type->name.view());
  const std::string_view likely = detail::likelySpelling(component.view(), names);
  throw Error(formatted("the component {} is not registered: {}call registry.add<{}>() before making the world",
                        detail::quote(component.view()),
                        likely.empty() ? "" : formatted("did you mean {}? If not, ", detail::quote(likely)),
                        component.view()));
}

}  // namespace rondel

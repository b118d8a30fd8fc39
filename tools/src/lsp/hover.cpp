#include "lsp/hover.hpp"

#include <algorithm>

#include "descriptions.hpp"
#include "format.hpp"
#include "markdown.hpp"
#include "text.hpp"

namespace rondel::detail::lsp {
namespace {

/// A longer block is cut, as a hover is no page.
constexpr std::size_t mostLines = 40;

/// It looks into structs too, which the registry does not list.
const Field* findFieldIn(const TypeInfo& type, Symbol owner, std::string_view name) {
  if (type.name == owner) return type.findField(name);
  for (const Field& field : type.fields) {
    const FieldType& leaf = field.type->leaf();
    if (const Field* found = leaf.kind == FieldType::Kind::record ? findFieldIn(leaf.record(), owner, name) : nullptr)
      return found;
  }
  return nullptr;
}

const Field* fieldOf(const NamedThing& thing, const Registry& registry) {
  const EventInfo* event = registry.findEvent(thing.owner);
  if (thing.kind == NameKind::value) return event != nullptr ? event->findValue(thing.name) : nullptr;
  if (const TypePtr own = registry.findComponent(thing.owner)) return own->findField(thing.name);
  std::vector<TypePtr> types(registry.components().begin(), registry.components().end());
  for (const EventInfo& one : registry.events()) types.push_back(one.payload);
  for (const TypePtr& type : types) {
    if (const Field* found = type ? findFieldIn(*type, thing.owner, thing.name) : nullptr) return found;
  }
  return nullptr;
}

std::string defaultOf(const Field& field) { return field.follows.empty() ? field.initial.str() : field.follows.str(); }

std::string fieldsText(std::span<const Field> fields) {
  Rows rows;
  for (const Field& field : fields)
    rows.push_back({plain(field.name.str() + " = " + defaultOf(field)), plain(whatFieldTakes(field))});
  return table(rows);
}

std::string fenced(const std::string& block) {
  std::string fence = "```";
  while (block.find(fence) != std::string::npos) fence += '`';
  return formatted("{0}text\n{1}\n{0}", fence, block);
}

std::string shortened(std::string block) {
  while (block.ends_with('\n')) block.pop_back();
  std::size_t end = 0;
  for (std::size_t line = 0; line < mostLines && end != std::string::npos; ++line) end = block.find('\n', end + 1);
  return end == std::string::npos ? block : block.substr(0, end) + "\n...";
}

class Details {
 public:
  Details(const Subject& subject, const Documents& documents)
      : subject_(&subject), thing_(&subject.thing), registry_(&subject.library.registry()), documents_(&documents) {
    const std::string& name = thing_->kind == NameKind::prefab ? thing_->name : subject.prefab;
    try {
      if (subject.hasPrefabs && !name.empty()) prefab_ = explain(subject.library, name);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a name that no prefab has gets no values.
    }
  }

  std::vector<std::string> blocks() const {
    if (thing_->kind == NameKind::prefab) return {ancestry(), values({}, {})};
    if (thing_->kind == NameKind::field) return {values(thing_->owner, thing_->name)};
    if (thing_->kind == NameKind::component) return component();
    const EventInfo* event = thing_->kind == NameKind::keyword ? registry_->findEvent(thing_->name) : nullptr;
    if (event == nullptr) return {};
    std::vector<Field> fields = event->payload ? event->payload->fields : std::vector<Field>();
    fields.insert(fields.end(), event->extras.begin(), event->extras.end());
    return {fieldsText(fields), wholeChain(event->keyword)};
  }

 private:
  [[nodiscard]] std::string ancestry() const {
    if (!prefab_ || prefab_->ancestors.empty()) return {};
    return "Extends, in this order: " + plain(joined(prefab_->ancestors, ", "));
  }

  [[nodiscard]] std::string lineOf(const Explanation::Origin& origin) const {
    return plain(
        formatted("{}:{}  {}", documents_->shortNameOf(origin.where.file()), origin.where.line(), origin.prefab));
  }

  /// The prefab's, of one component or one field where those are given.
  [[nodiscard]] std::string values(Symbol component, std::string_view field) const {
    Rows rows;
    for (const Explanation::Component& part :
         prefab_ ? std::span(prefab_->components) : std::span<const Explanation::Component>()) {
      if (!component.empty() && part.type->name != component) continue;
      const std::size_t before = rows.size();
      for (const auto& [name, value, origins] : part.settings) {
        // Of a whole prefab, only what a file has set is shown.
        if (field.empty() ? component.empty() && origins.empty() : name.substr(0, name.find('.')) != field) continue;
        rows.push_back({plain(formatted("{}.{} = {}", part.type->name.view(), name, rounded(value))),
                        origins.empty() ? "default" : lineOf(origins.back())});
      }
      if (rows.size() == before && field.empty())
        rows.push_back({plain(part.type->name.view()), lineOf(part.attached)});
    }
    return rows.empty() || component.empty() ? table(rows) : formatted("In {}:\n{}", plain(prefab_->name), table(rows));
  }

  [[nodiscard]] std::vector<std::string> component() const {
    const TypePtr type = registry_->findComponent(thing_->name);
    if (!type) return {};
    if (!prefab_) {
      std::string does = plainLines(joined(whatComponentDoes(*type), "\n"));
      std::erase(does, '`');
      return {fieldsText(type->fields), does};
    }
    std::vector<std::string> all{values(type->name, {})};
    for (const auto& [keyword, chain] : prefab_->chains) {
      const auto isOwn = [&](const Explanation::Link& link) {
        return link.component == type->name && link.child.empty();
      };
      if (std::ranges::any_of(chain, isOwn))
        all.push_back(chainText(formatted("Its place on {}", keyword.view()), chain, isOwn));
    }
    return all;
  }

  /// Of all components, as if one entity had them all.
  [[nodiscard]] std::string wholeChain(Symbol keyword) const {
    std::vector<Explanation::Link> chain;
    for (const TypePtr& type : registry_->components()) {
      for (const HandlerInfo& handler : type->handlers) {
        if (handler.keyword == keyword && !handler.pass) chain.push_back({&handler, type->name, handler.priority});
      }
    }
    std::ranges::stable_sort(chain, std::greater{},
                             [](const auto& link) { return std::pair(link.priority, !link.handler->hearsOthers()); });
    return chainText("Its handlers, in running order", chain,
                     [this](const auto& link) { return link.handler == subject_->rule; });
  }

  template <class IsMarked>
  static std::string chainText(const std::string& title, std::span<const Explanation::Link> chain, IsMarked isMarked) {
    if (chain.empty()) return {};
    // Of a long chain, the part around the mark is kept.
    const auto mark = static_cast<std::size_t>(std::ranges::find_if(chain, isMarked) - chain.begin());
    const std::size_t first = mark != chain.size() && mark > mostLines / 2 ? mark - mostLines / 2 : 0;
    std::string text = plain(title) + (first != 0 ? ":\n...\n" : ":\n");
    for (const Explanation::Link& link : chain.subspan(first))
      text += linkText(link) + (isMarked(link) ? "  <- here\n" : "\n");
    return text;
  }

  const Subject* subject_;
  const NamedThing* thing_;
  const Registry* registry_;
  const Documents* documents_;
  std::optional<Explanation> prefab_;
};

Card cardOfWord(RuleWord::Kind kind, std::string_view lead, const NamedThing& thing, const Registry& registry) {
  const WordSummary word = summarizeWord(registry, kind, thing.name).value_or(WordSummary{kind, thing.name});
  return {formatted("{}{}{}{}", lead, word.usage, word.gives.empty() ? "" : ": ", word.gives), word.doc};
}

}  // namespace

std::string Card::text(bool asMarkdown) const {
  std::vector<std::string> parts{asMarkdown ? fenced(plain(heading)) : plain(heading)};
  if (!doc.empty()) parts.push_back(asMarkdown ? escapeMarkdownDoc(doc) : plainLines(doc));
  for (const std::string& block : blocks) {
    if (!block.empty()) parts.push_back(asMarkdown ? fenced(shortened(block)) : shortened(block));
  }
  return joined(parts, "\n\n");
}

Card briefCardOf(const NamedThing& thing, const Library& library) {
  const Registry& registry = library.registry();
  const std::string& name = thing.name;
  switch (thing.kind) {
    case NameKind::component: {
      const TypePtr type = registry.findComponent(name);
      return {"component " + name + (type && type->definition.isNull() ? ", from C++" : ""), type ? type->doc : ""};
    }
    case NameKind::field:
    case NameKind::value: {
      const Field* field = fieldOf(thing, registry);
      if (field == nullptr) return {formatted("{}.{}", thing.owner.view(), name)};
      return {formatted("{}.{} = {}: {}", thing.owner.view(), name, defaultOf(*field), whatFieldTakes(*field)),
              field->doc};
    }
    case NameKind::keyword: {
      const EventInfo* event = registry.findEvent(name);
      return {"event " + name, event != nullptr ? event->doc : ""};
    }
    case NameKind::prefab:
      return {"prefab " + name, thing.about};
    case NameKind::function:
      return cardOfWord(RuleWord::Kind::function, "function ", thing, registry);
    case NameKind::table:
      return cardOfWord(RuleWord::Kind::table, "table ", thing, registry);
    case NameKind::choices:
      return cardOfWord(RuleWord::Kind::choices, "choices ", thing, registry);
    case NameKind::choice:
    case NameKind::word:
    case NameKind::term:
      return {thing.owner.empty() ? name : formatted("{}, of {}", name, thing.owner.view())};
    case NameKind::entity:
      return {name + ": an entity"};
    case NameKind::parameter:
      return {"parameter " + name};
    case NameKind::measure:
      return {"measure " + name};
    default:
      return {thing.about.empty() ? name : name + ": " + thing.about};
  }
}

Card fullCardOf(const Subject& subject, const Documents& documents) {
  Card card = briefCardOf(subject.thing, subject.library);
  if (subject.thing.kind == NameKind::keyword && !subject.docOfRule.empty()) card.doc = subject.docOfRule;
  card.blocks = Details(subject, documents).blocks();
  return card;
}

}  // namespace rondel::detail::lsp

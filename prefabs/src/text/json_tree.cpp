#include "text/json_tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "format.hpp"
#include "handle_text.hpp"

namespace rondel::detail {

JsonTree::JsonTree(Json written)
    : spelling(written.spelling()), key(written.key()), place(written.place()), keyPlace(written.keyPlace()) {
  if (written.isList() || written.isObject()) {
    kind = written.isList() ? Value::Kind::list : Value::Kind::map;
    for (const Json item : written) items.emplace_back(item);
  } else {
    scalar = written.value();
    kind = scalar.kind();
  }
}

JsonTree::JsonTree(const Value& value, Place at) : kind(value.kind()), place(at), keyPlace(at) {
  if (kind == Value::Kind::list) {
    for (const Value& item : value.items()) items.emplace_back(item, at);
  } else if (kind == Value::Kind::map) {
    for (const auto& [name, item] : value.entries()) add(name, {item, at});
  } else if (kind == Value::Kind::entity) {
    scalar = handleText(value.as<Handle>());
    kind = Value::Kind::text;
  } else {
    scalar = value;
  }
}

JsonTree& JsonTree::add(std::string_view name, JsonTree member) {
  member.key = name;
  return items.emplace_back(std::move(member));
}

JsonTree* JsonTree::find(std::string_view foldedKey) {
  const auto found = std::ranges::find_if(items, [&](const JsonTree& item) { return folded(item.key) == foldedKey; });
  return found != items.end() ? &*found : nullptr;
}

void DocumentBuilder::add(const JsonTree& member) {
  write(member);
  Document::Node& root = document_->nodes.front();
  ++root.bits;
  root.span = static_cast<std::uint32_t>(document_->nodes.size());
}

std::uint32_t DocumentBuilder::store(std::string_view text) {
  document_->strings += text;
  return static_cast<std::uint32_t>(document_->strings.size() - text.size());
}

void DocumentBuilder::write(const JsonTree& tree) {
  using Kind = Document::Kind;
  Document::Node node{.spelling = tree.spelling,
                      .offset = tree.place.offset,
                      .keyOffset = tree.keyPlace.offset,
                      .keyStart = store(tree.key),
                      .keySize = static_cast<std::uint32_t>(tree.key.size())};
  const auto holds = [&](Kind kind, auto bits) {
    node.kind = kind;
    node.bits = static_cast<std::uint64_t>(bits);
  };
  const Value& scalar = tree.scalar;
  if (tree.kind == Value::Kind::list || tree.kind == Value::Kind::map) {
    holds(tree.kind == Value::Kind::list ? Kind::list : Kind::object, tree.items.size());
  } else if (tree.kind == Value::Kind::text) {
    const auto text = scalar.as<std::string_view>();
    holds(Kind::text, std::uint64_t{store(text)} << 32U | text.size());
  } else if (tree.kind == Value::Kind::boolean) {
    holds(Kind::boolean, scalar.as<bool>());
  } else if (scalar.isWhole() && scalar.as<double>() < 0) {
    holds(Kind::integer, scalar.as<std::int64_t>());
  } else if (scalar.isWhole() && !std::signbit(scalar.as<double>())) {
    holds(Kind::natural, scalar.as<std::uint64_t>());
  } else if (tree.kind == Value::Kind::number) {
    holds(Kind::real, std::bit_cast<std::uint64_t>(scalar.as<double>()));
  }

  const std::size_t index = document_->nodes.size();
  document_->nodes.push_back(node);
  document_->sources.emplace_back(tree.place.source, tree.keyPlace.source);
  for (const JsonTree& item : tree.items) write(item);
  document_->nodes[index].span = static_cast<std::uint32_t>(document_->nodes.size() - index);
}

}  // namespace rondel::detail

// What the traced instructions have besides: those that keep the values of parts, and those that put them into words.

#include <utility>

#include "rules/compile/emitter.hpp"

namespace rondel::detail::lang {

namespace {

using Shown = Node::Shown;

bool hasWordingOfItsOwn(const Node& node) {
  return node.kind == Node::Kind::statement || node.shown != Shown::asWritten;
}

}  // namespace

Emitter::WordingPtr Emitter::enter(const Node& node) {
  if (!traces_ || !hasWordingOfItsOwn(node)) return nullptr;
  WordingPtr own;
  if (node.wording) own = std::make_shared<Wording>(*node.wording);
  const bool hasLine =
      node.shown == Shown::asValueWithOwnLine || (node.shown == Shown::asValue && routine_->explainsNames);
  if (hasLine && (comprehensions_ == 0 || node.isDice || node.effects.changes))
    own = std::make_shared<Wording>(Wording{node.source, node.span});
  return std::exchange(wording_, own);
}

void Emitter::beginOperand() {
  if (!traces_ || !routine_->explainsNames || comprehensions_ != 0) return;
  const std::uint32_t spare = free_;
  perform(siteLike(*whole_, forgetReads), spare, 0, spare);
  free_ = spare;
}

void Emitter::explainEarly(const Node& node) {
  const bool actsItself = node.effects.changes || known(node.type).kind == Type::Kind::nothing;
  if (!wording_ || node.shown != Shown::asValueWithOwnLine || !actsItself) return;
  wording_->form = Wording::Form::alone;
  Site& site = siteLike(*whole_, explain);
  site.detail = std::exchange(wording_, nullptr);
  const std::uint32_t spare = free_;
  perform(site, spare, 0, spare);
  free_ = spare;
}

Emitter::Operand Emitter::leave(const Node& node, WordingPtr outer, Operand value, std::uint32_t cell) {
  if (!traces_ || !hasWordingOfItsOwn(node)) return value;
  const auto pass = [&](Action action, const WordingPtr& wording) {
    Site& site = siteLike(*whole_, action);
    site.type = node.type;
    site.detail = wording;
    site.number = wording->holes.size();
    value = settle(value, cell);
    perform(site, cell, 1, cell);
  };
  if (const WordingPtr own = std::exchange(wording_, std::move(outer))) pass(explain, own);
  if (wording_ && node.kind != Node::Kind::statement) {
    pass(keepPart, wording_);
    wording_->holes.push_back({node.span});
  }
  return value;
}

}  // namespace rondel::detail::lang

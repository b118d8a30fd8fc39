// Finds the parts of a modifier that are the same for all its subjects.

#include <map>
#include <set>

#include "rules/compile/checker.hpp"
#include "rules/compile/emitter.hpp"

namespace rondel::detail::lang {
namespace {

/// For each node of a tree, the locals that it reads and does not itself declare.
std::map<const Node*, std::set<const Local*>> freeLocalsIn(const Node& whole) {
  std::vector<const Node*> parentsFirst{&whole};
  for (std::size_t next = 0; next < parentsFirst.size(); ++next) {
    for (const Node* part : parentsFirst[next]->parts) parentsFirst.push_back(part);
  }
  std::map<const Node*, std::set<const Local*>> free;
  for (auto node = parentsFirst.rbegin(); node != parentsFirst.rend(); ++node) {
    std::set<const Local*>& own = free[*node];
    for (const Node* part : (*node)->parts) own.insert(free[part].begin(), free[part].end());
    if ((*node)->kind == Node::Kind::local) own.insert((*node)->local);
    if ((*node)->kind == Node::Kind::comprehension) own.erase((*node)->local);
  }
  return free;
}

/// A constant, and a field as it stands, are no dearer to read than a shared part.
bool isWorthSharing(const Node& node) {
  const Type::Kind kind = known(node.type).kind;
  const bool isPlainField =
      node.kind == Node::Kind::field && node.parts.size() == 1 && node.parts.front()->parts.empty();
  // The game's C++ sees the stat that is being worked out at its base, so its result may differ between subjects.
  return (kind == Type::Kind::number || kind == Type::Kind::flag) && !node.parts.empty() && !isPlainField &&
         !node.effects.callsGame;
}

}  // namespace

void Checker::shareParts(Node& whole, std::vector<Formula>& parts) {
  const Local* holder = given_.front();
  auto free = freeLocalsIn(whole);
  for (std::vector<Node*> waiting{&whole}; !waiting.empty() && parts.size() < mostSharedParts;) {
    Node& node = *waiting.back();
    waiting.pop_back();
    if (!isWorthSharing(node) || free[&node].size() != free[&node].count(holder)) {
      waiting.insert(waiting.end(), node.parts.begin(), node.parts.end());
      continue;
    }
    const auto program = std::make_shared<Program>();
    const Routine routine{.parameters = {holder}, .result = &node, .place = routine_.place};
    if (!emit(routine, *program, Site{routine_.place.location(), owner_}, reader_.report())) return;
    node = *action({}, known(node.type).kind == Kind::flag ? sharedFlag : sharedNumber, node.type, {});
    node.site->number = parts.size();
    parts.push_back({program, node.type});
  }
}

}  // namespace rondel::detail::lang

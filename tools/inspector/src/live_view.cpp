#include "live_view.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>
#include <rondel/prefabs/save_file.hpp>
#include <set>
#include <sstream>

#include "format.hpp"
#include "handle_text.hpp"
#include "report/event_tree.hpp"
#include "trace/inspection.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t rowsOfPage = 200;

std::vector<std::string> wordsIn(const std::string& list) {
  std::vector<std::string> words;
  std::istringstream parts(list);
  for (std::string word; std::getline(parts >> std::ws, word, ',');) words.push_back(word);
  return words;
}

/// What has been typed, as a value of the same kind as the old.
Value typedLike(const Value& old, const std::string& text) {
  if (old.kind() == Value::Kind::text) return text;
  if (old.kind() == Value::Kind::boolean && (text == "true" || text == "false")) return text == "true";
  if (old.kind() == Value::Kind::boolean) throw Error(formatted("write true or false, not {}", quote(text)));
  if (old.kind() != Value::Kind::number) throw Error("only a number, a flag or text can be changed here");
  const std::optional<double> number = parseExactly<double>(text);
  if (!number || !std::isfinite(*number)) throw Error(formatted("write a number, such as 1.5, not {}", quote(text)));
  return *number;
}

}  // namespace

void LiveView::leave() {
  log_.reset();
  isPaused_ = false;
}

bool LiveView::takeFrame() {
  if (!isPaused_ || steps_ == 0) return !isPaused_;
  --steps_;
  return true;
}

HttpReply LiveView::answer(const HttpRequest& request) try {
  if (!log_) {
    log_.emplace(*world_).keepLatest(options_.lines);
    log_->nameBy(options_.name);
    log_->passOver(options_.passOver);
    log_->explain();
  }
  return route(request);
} catch (const std::exception& error) {
  return {.body = error.what(), .status = 400};
}

HttpReply LiveView::route(const HttpRequest& request) {
  if (request.route == "GET state") return {toJson(state(request)), jsonType};
  if (request.route == "GET save") return {formatWorld(*world_), jsonType};
  if (request.route == "POST write") {
    if (!options_.allowEdits)
      return {.body = "This game does not allow edits: see InspectorOptions::allowEdits.", .status = 403};
    write(request);
  } else if (request.route == "POST pause" || request.route == "POST play" || request.route == "POST step") {
    isPaused_ = request.route != "POST play";
    steps_ = request.route == "POST step" ? steps_ + 1 : 0;
  } else {
    return {.body = "There is no such page.", .status = 404};
  }
  return {"Done."};
}

Entity LiveView::entityWithId(std::string_view id) const {
  const std::size_t colon = std::min(id.find(':'), id.size());
  const auto slot = parseExactly<std::uint32_t>(id.substr(0, colon));
  const auto generation = parseExactly<std::uint32_t>(id.substr(std::min(colon + 1, id.size())));
  return world_->entity({slot.value_or(0), generation.value_or(0)});
}

void LiveView::write(const HttpRequest& request) const {
  const Entity entity = entityWithId(request["entity"]);
  const std::string component = request["component"];
  const std::string field = request["field"];
  if (!entity.hasComponent(component)) throw Error("that entity or its component is gone");
  const Value value = typedLike(entity.read(component, field), request["value"]);
  const Field& own = world_->registry().findComponent(component)->field(field);
  if (const std::string fault = own.fault(value); !fault.empty())
    throw Error(formatted("{}.{} {}", component, field, fault));
  entity.write(component, field, withinLimit(entity, component, own, value));
}

Value::Map LiveView::entityRows(const HttpRequest& request) const {
  const std::vector<std::string> ids = wordsIn(request["open"]);
  const std::set<std::string> open(ids.begin(), ids.end());
  const std::string sought = request["find"];
  const auto fits = [&](Entity entity) {
    return nameOrLabel(entity, options_.name).find(sought) != std::string::npos ||
           entity.prefabName().find(sought) != std::string::npos;
  };
  // Each entity that is to come, with its depth, the next last.
  std::vector<std::pair<Entity, int>> ahead;
  std::vector<Entity> all = world_->entitiesByAge();
  all.insert(all.begin(), world_->worldEntity());
  for (auto entity = all.rbegin(); entity != all.rend(); ++entity) {
    if (sought.empty() ? !entity->parent() : fits(*entity)) ahead.emplace_back(*entity, 0);
  }
  const std::size_t first = parseExactly<std::size_t>(request["first"]).value_or(0);
  Value::List rows;
  std::size_t count = 0;
  for (; !ahead.empty(); ++count) {
    const auto [entity, depth] = ahead.back();
    ahead.pop_back();
    const bool isShown = count >= first && rows.size() < rowsOfPage;
    const bool isOpen = sought.empty() && !open.empty() && open.contains(handleText(entity));
    const std::vector<Entity> children =
        sought.empty() && (isShown || isOpen) ? entity.children() : std::vector<Entity>();
    if (isShown) {
      rows.emplace_back(Value::Map{{"id", handleText(entity)},
                                   {"name", nameOrLabel(entity, options_.name)},
                                   {"prefab", entity.prefabName()},
                                   {"depth", depth},
                                   {"children", children.size()}});
    }
    for (auto child = children.rbegin(); isOpen && child != children.rend(); ++child)
      ahead.emplace_back(*child, depth + 1);
  }
  return {{"rows", std::move(rows)}, {"count", count}};
}

Value LiveView::state(const HttpRequest& request) {
  Value::Map all{{"time", world_->time()},
                 {"size", world_->size()},
                 {"paused", isPaused_},
                 {"allowEdits", options_.allowEdits},
                 {"entities", entityRows(request)}};
  const Entity chosen = entityWithId(request["entity"]);
  all.emplace_back("chosen", chosen.alive() ? inspectionOf(chosen, options_.name) : Value());
  if (!log_) return all;
  const std::vector<std::string> keywords = wordsIn(request["passOver"]);
  if (request.query.contains("passOver")) log_->passOver({keywords.begin(), keywords.end()});
  if (request.query.contains("events")) {
    EventTree tree;
    tree.add(*log_, world_->registry());
    all.emplace_back("fight", tree.data());
  }
  return all;
}

}  // namespace rondel::detail

#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/effects.hpp>

#include "apply.hpp"
#include "effect_index.hpp"

namespace rondel {

template const TypePtr& typeOf<Effect>();

void Effect::start(Entity self) {
  detail::indexEffect(self, self.parent(), source);
  if (detail::isNewTwin(self)) return;
  if (countsTurns()) turnsLeft = duration;
  if (clock == Clock::seconds && self != self.world().worldEntity()) self.destroyAfter(duration);
}

void Effect::onClockChanged(Entity self, const Value& from, const Value& /*to*/) {
  turnsLeft = 0;
  if (from == Value("seconds")) detail::clearLifetime(self);
  start(self);
}

void Effect::onDurationChanged(Entity self, const Value& from, const Value& to) {
  const double more = to.as<double>() - from.as<double>();
  if (countsTurns()) turnsLeft = withoutDust(turnsLeft + more);
  if (const std::optional<double> left = self.timeLeft(); left && clock == Clock::seconds)
    self.destroyAfter(std::max(*left + more, 0.0));
}

void Effect::onSourceChanged(Entity self, const Value& /*from*/, const Value& /*to*/) const {
  detail::indexEffect(self, self.parent(), source);
}

void Effect::onLimitChanged(Entity /*self*/, const Value& /*from*/, const Value& /*to*/) {
  if (stacking != Stacking::separate && limit > 0) stacks = std::min(stacks, limit);
}

void Effect::countTurn(Entity self) {
  turnsLeft = withoutDust(turnsLeft - 1);
  self.touch();
  if (turnsLeft == 0) detail::expire(self);
}

void Effect::onTurnStarted(Event<>& event) {
  if (clock == Clock::turnStarts) countTurn(event.self());
}

void Effect::onTurnEnded(Event<>& event) {
  if (clock == Clock::turns) countTurn(event.self());
}

void Effect::onExpiring(Event<>& event) {
  // An earlier handler may have applied it again.
  const std::optional<double> left = event.self().timeLeft();
  if (left ? *left > 1e-3 && (!countsTurns() || turnsLeft > 0) : countsTurns() && turnsLeft > 0)
    return event.stopEvent();

  if (expiry != Expiry::one || clock == Clock::none || stacks <= 1 || !(duration > 0)) return;
  --stacks;
  event.stopEvent();
  if (countsTurns()) turnsLeft = duration;
  event.self().touch();
  // What is `left` is within the clock's tolerance, and would otherwise add up from stack to stack.
  if (clock == Clock::seconds) event.self().destroyAfter(std::max(duration + left.value_or(0), 0.0));
}

void Effect::describe(Spec<Effect>& spec) {
  spec.name("Effect",
            "Makes a child entity an effect on its parent, which `apply` spawns or joins, and which wears off.");
  spec.field("source", &Effect::source, {.doc = "Who applied it last."});
  spec.field("clock", &Effect::clock,
             {.choices = {{"seconds", Clock::seconds},
                          {"turns", Clock::turns},
                          {"none", Clock::none},
                          {"turnStarts", Clock::turnStarts}},
              .doc = "What its duration counts. `turns` counts each `turnEnded` on its parent, and `turnStarts` each "
                     "`turnStarted`."});
  spec.field("duration", &Effect::duration,
             {.min = 0, .doc = "In seconds or turns. A write moves its end by as much."});
  spec.field(
      "stacking", &Effect::stacking,
      {.choices = {{"separate", Stacking::separate}, {"bySource", Stacking::bySource}, {"shared", Stacking::shared}},
       .doc = "Of one prefab: an entity for each application, for each source, or one in all."});
  spec.field("stacks", &Effect::stacks, {.min = 0, .doc = "Joining adds to them."});
  spec.field("limit", &Effect::limit,
             {.min = 0, .doc = "The most stacks, or for `separate` the most entities. 0 is no limit."});
  spec.field("renew", &Effect::renew,
             {.choices = {{"longest", Renew::longest},
                          {"restart", Renew::restart},
                          {"extend", Renew::extend},
                          {"keep", Renew::keep}},
              .doc = "What joining it does to its time."});
  spec.field(
      "expiry", &Effect::expiry,
      {.choices = {{"all", Expiry::all}, {"one", Expiry::one}}, .doc = "How many stacks go when its time is up."});
  spec.field("tags", &Effect::tags, {.vocabulary = "tag", .doc = "For immunities and dispels."});
  spec.field("turnsLeft", &Effect::turnsLeft, {.min = 0, .doc = "While its clock counts turns."});
  spec.onAttach<&Effect::start>();
  spec.onChanged<&Effect::onClockChanged>(&Effect::clock);
  spec.onChanged<&Effect::onDurationChanged>(&Effect::duration);
  spec.onChanged<&Effect::onSourceChanged>(&Effect::source);
  spec.onChanged<&Effect::onLimitChanged>(&Effect::limit);
  spec.on<&Effect::onTurnStarted>(events::turnStarted,
                                  {.priority = std::numeric_limits<int>::max(), .of = Scope::parent});
  spec.on<&Effect::onTurnEnded>(events::turnEnded, {.priority = -1000, .of = Scope::parent});
  spec.on<&Effect::onExpiring>(events::expiring, {.priority = -1000});
  detail::SpecAccess::type(spec).onMove = detail::moveEffect;
}

void Application::describe(Spec<Application>& spec) {
  spec.name("Application");
  spec.field("effect", &Application::effect, {.doc = "The name of its prefab."});
  spec.field("source", &Application::source, {.doc = "Who applies it."});
  spec.field("tags", &Application::tags, {.vocabulary = "tag", .doc = "The effect's."});
  spec.field("duration", &Application::duration, {.min = 0, .doc = "Handlers may change it."});
  spec.field("stacks", &Application::stacks, {.min = 0, .doc = "Handlers may change it. It is then rounded down."});
}

}  // namespace rondel

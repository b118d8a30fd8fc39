#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/effects.hpp>

namespace rondel {

template const TypePtr& typeOf<Effect>();

void Effect::start(Entity self) {
  if (clock == Clock::turns) turnsLeft = duration;
  if (clock == Clock::seconds && self != self.world().worldEntity()) self.destroyAfter(duration);
}

void Effect::onTurnEnded(Event<>& event) {
  if (clock != Clock::turns) return;
  turnsLeft = withoutDust(turnsLeft - 1);
  event.self().touch();
  if (turnsLeft == 0) detail::expire(event.self());
}

void Effect::onExpiring(Event<>& event) {
  // An earlier handler may have applied it again.
  const std::optional<double> left = event.self().timeLeft();
  if (left ? *left > 1e-3 && (clock != Clock::turns || turnsLeft > 0) : clock == Clock::turns && turnsLeft > 0)
    return event.stopEvent();

  if (expiry != Expiry::one || clock == Clock::none || stacks <= 1) return;
  // A long update may have outlasted several stacks. What is left over counts against the next.
  const double late = clock == Clock::seconds ? -std::min(left.value_or(0), 0.0) : 0;
  const double lost = duration > 0 ? 1 + std::floor(late / duration) : stacks;
  if (lost >= stacks) return;
  stacks -= static_cast<int>(lost);
  event.stopEvent();
  if (clock == Clock::turns) turnsLeft = duration;
  if (clock == Clock::seconds) event.self().destroyAfter(std::max(lost * duration - late, 0.0));
}

void Effect::describe(Spec<Effect>& spec) {
  spec.name("Effect",
            "Makes a child entity an effect on its parent, which `apply` spawns or joins, and which wears off.");
  spec.field("source", &Effect::source, {.doc = "Who applied it last."});
  spec.field("clock", &Effect::clock,
             {.choices = {{"seconds", Clock::seconds}, {"turns", Clock::turns}, {"none", Clock::none}},
              .doc = "What its duration counts. A turn is a `turnEnded` on its parent."});
  spec.field("duration", &Effect::duration, {.min = 0, .doc = "In seconds or turns."});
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
  spec.field("turnsLeft", &Effect::turnsLeft, {.min = 0, .doc = "While its clock is `turns`."});
  spec.onAttach<&Effect::start>();
  spec.on<&Effect::onTurnEnded>(events::turnEnded, {.priority = -1000, .of = Scope::parent});
  spec.on<&Effect::onExpiring>(events::expiring, {.priority = -1000});
  detail::SpecAccess::type(spec).yields = true;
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

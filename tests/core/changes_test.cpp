// Changes during a dispatch. The probes own heap memory and use it after each change, which the sanitizers check.

#include <rondel/signals.hpp>

#include "support/probes.hpp"

using namespace rondel;
using namespace test;

TEST_CASE_METHOD(Probed, "changes: a removed handler never runs again") {
  unit.getComponent<A>()->act = [&](Event<>&) { CHECK(unit.removeComponent<B>()); };
  unit.dispatchEvent("ping");
  CHECK(ran() == "ACZ");
}

TEST_CASE_METHOD(Probed, "changes: a removal in a nested dispatch reaches the outer one") {
  const Entity other = world.spawn(A{&log, [&](Event<>&) { unit.removeComponent<C>(); }});
  unit.getComponent<B>()->act = [&](Event<>&) { other.dispatchEvent("ping"); };
  unit.dispatchEvent("ping");
  CHECK(ran() == "AABZ");
}

TEST_CASE_METHOD(Probed, "changes: an added handler joins only dispatches that start later") {
  unit.removeComponent<C>();
  unit.getComponent<A>()->act = [&](Event<>&) {
    if (unit.hasComponent<C>()) return;
    unit.attachComponent(C{&log});
    unit.attachEvent("ping", logs("L"));
    unit.dispatchEvent("ping");
  };
  unit.dispatchEvent("ping");
  CHECK(ran() == "ABCZLABZ");
}

TEST_CASE_METHOD(Probed, "changes: a component removed and attached anew counts as added, and is assigned in place") {
  const B* before = unit.getComponent<B>();
  unit.getComponent<A>()->act = [&](Event<>&) {
    unit.removeComponent<B>();
    CHECK(unit.attachComponent(B{&log, nullptr, "b"}) == before);
    unit.getComponent<A>()->act = nullptr;
  };
  unit.dispatchEvent("ping");
  unit.dispatchEvent("ping");
  CHECK(ran() == "ACZAbCZ");
}

TEST_CASE_METHOD(Probed, "changes: attaching over a component keeps its handler in the running dispatch") {
  unit.getComponent<A>()->act = [&](Event<>&) { unit.attachComponent(B{&log, nullptr, "b"}); };
  unit.dispatchEvent("ping");
  CHECK(ran() == "AbCZ");
}

TEST_CASE_METHOD(Probed, "changes: destroying an entity ends its chains, `always` handlers too, and is not a stop") {
  unit.attachEvent("ping", logs("L"), {.priority = -5, .always = true});
  unit.getComponent<B>()->act = [&](Event<>&) {
    unit.destroy();
    CHECK_FALSE(unit.alive());
  };
  CHECK_FALSE(unit.dispatchEvent("ping").stopped());
  CHECK(ran() == "AB");
}

TEST_CASE_METHOD(Probed, "changes: destructors and slot reuse wait for the outermost dispatch") {
  auto token = std::make_shared<int>();
  const std::weak_ptr<int> watch = token;
  unit.getComponent<C>()->act = [token = std::move(token)](Event<>&) {};
  unit.getComponent<A>()->act = [&](Event<>&) {
    unit.destroy();
    CHECK_FALSE(watch.expired());
    for (int made = 0; made < 200; ++made) CHECK(spawn().handle().slot != unit.handle().slot);
  };
  unit.dispatchEvent("ping");
  CHECK(ran() == "A");
  CHECK(watch.expired());
  CHECK(spawn().handle().slot == unit.handle().slot);
}

TEST_CASE_METHOD(Probed, "listeners: one may remove itself and another while it runs") {
  Listener self;
  const Listener next = unit.attachEvent("ping", logs("N"), {.priority = 5});
  const auto leave = [&, text = std::string(100, 'S')](Event<>&) {
    CHECK(unit.removeEvent("ping", self));
    CHECK(unit.removeEvent("ping", next));
    log.push_back(text.substr(0, 1));
  };
  self = unit.attachEvent("ping", leave, {.priority = 25});
  unit.dispatchEvent("ping");
  unit.dispatchEvent("ping");
  CHECK(ran() == "ASBCZABCZ");
}

TEST_CASE_METHOD(Probed, "listeners: a token removes only its own listener, and none outlives its entity") {
  const Entity other = world.spawn();
  const Listener listener = other.attachEvent("ping", logs("L"));
  CHECK_FALSE(unit.removeEvent("ping", listener));
  CHECK_FALSE(other.removeEvent("pong", listener));
  other.destroy();
  const Entity heir = world.spawn();
  heir.dispatchEvent("ping");
  CHECK(heir.handle().slot == other.handle().slot);
  CHECK(ran().empty());
}

TEST_CASE_METHOD(Probed, "signals: scoped connections, blocks and tracking work as in Boost") {
  {
    const boost::signals2::scoped_connection scoped = connectEvent(unit, "ping", logs("S"), {.priority = 25});
    unit.dispatchEvent("ping");
    const boost::signals2::shared_connection_block block(scoped);
    unit.dispatchEvent("ping");
  }
  CHECK(ran() == "ASBCZABCZ");
  CHECK(unit.getEventList("ping").size() == 4);

  auto owner = std::make_shared<int>();
  const auto tracked = connectEvent(unit, events::healed, EventSlot<Healing>(logs("T")).track_foreign(owner));
  unit.dispatchEvent(events::healed);
  owner.reset();
  unit.dispatchEvent(events::healed);
  CHECK(ran() == "T");
  CHECK_FALSE(tracked.connected());

  const auto connection = connectionOf(unit, "ping", unit.attachEvent("ping", logs("L")));
  CHECK(connection.connected());
  unit.destroy();
  CHECK_FALSE(connection.connected());
  CHECK_FALSE(connectEvent(unit, "ping", logs("X")).connected());
}

TEST_CASE_METHOD(Probed, "signals: observers see spawns, destroys and traces, and tracing ends with its last slot") {
  connectSpawn(world, [&](Entity entity) { log.push_back("+" + std::to_string(entity.components().size())); });
  connectDestroy(world, [&](Entity entity) { log.push_back("-" + std::to_string(entity.components().size())); });
  world.spawn(Life{}, Armor{}).destroy();
  CHECK(ran() == "+2-2");

  const auto trace = connectTrace(world, [&](const TraceEntry& entry) {
    if (entry.kind == TraceEntry::Kind::handlerBegan) log.emplace_back(">");
  });
  unit.dispatchEvent("ping");
  trace.disconnect();
  unit.dispatchEvent("ping");
  CHECK(ran() == ">A>B>C>ZABCZ");
  CHECK_FALSE(world.tracing());
}

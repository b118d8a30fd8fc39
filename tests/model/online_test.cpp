// Copies, packets and rollback, on the worlds that the model test's random programs make. They take longer for each
// program, so they run only by their tag.

#include <map>
#include <rondel/compare.hpp>
#include <rondel/mirror.hpp>
#include <rondel/rollback.hpp>
#include <set>

#include "model/interpreter.hpp"
#include "model/real_world.hpp"

using namespace rondel;
using test::Op;

namespace {

/// Runs a part of a program, and gives worlds that are in the state which it has left.
struct RandomGame {
  explicit RandomGame(const std::vector<Op>& program, std::size_t ops) : interpreter(real, program) {
    interpreter.begin();
    interpreter.runTo(ops);
  }

  World another() {
    World world(real.world().registry());
    world.restore(real.world().image());
    return world;
  }

  model::RealWorld real{model::RealWorld::Setting::plain};
  model::Interpreter interpreter;
};

/// A move that depends on nothing but the world's state, and not on its slots.
void makeMove(World& world, const Op& op) {
  const std::vector<Entity> all = world.entitiesByAge();
  const auto pick = [&](std::size_t choice) { return all.empty() ? Entity() : all[choice % all.size()]; };
  const Entity entity = pick(op[1]);
  const int verb = op[0] % 12;
  try {
    if (verb < 3) entity.dispatchEvent("ping", Payload{{"source", pick(op[2]).handle()}});
    if (verb == 3 || verb == 4)
      apply(entity, world.prefab(model::spells.at(op[3] % model::spells.size()).name), pick(op[2]));
    if (verb == 5 && op[2] % 3 == 0) entity.destroy();
    if (verb == 6) entity.dispatchEvent("turnEnded");
    if (verb == 7) entity.write("Pool", "level", op[2] % 4);
    if (verb == 8) world.copy(entity.children().empty() ? entity : Entity(), pick(op[2]));
    if (verb == 9) entity.setParent(pick(op[2]));
    if (verb >= 10) world.update(0.5);
  } catch (const Error& error) {
    world.note(error.what());  // Such as a parent that is its own descendant.
  }
}

/// All that a game can see of a world, with each entity by its age.
std::string describeByAge(World& world) {
  const std::vector<Entity> all = world.entitiesByAge();
  const auto ageOf = [&](Handle handle) { return std::ranges::find(all, world.entity(handle)) - all.begin(); };
  const auto timeText = [](std::optional<double> left) { return model::digits(left.value_or(-1)); };
  std::string text;
  for (const Entity entity : all) {
    text += fmt::format("\n{} for {} over", entity.prefabName(), timeText(entity.timeLeft()));
    for (const Entity child : entity.children()) text += fmt::format(" {}", ageOf(child));
    for (const TypePtr& type : entity.components()) {
      text += fmt::format(", {} for {}", type->name.view(), timeText(entity.timeLeft(type->name)));
      for (const Field& field : type->fields) {
        const Value value = entity.read(type->name, field.name);
        text += value.kind() == Value::Kind::entity
                    ? fmt::format(" {}", ageOf(value.as<Handle>()))
                    : fmt::format(" {}/{}", value.str(), entity.base(type->name, field.name).str());
      }
    }
    for (const auto& link : entity.getEventList("ping")) text += fmt::format(" >{}{}", link.component, link.priority);
  }
  return text;
}

/// Loses a third of what it is given, and hands the rest on in any order, some of it twice.
class BadLine {
 public:
  explicit BadLine(std::uint64_t seed) : random_(seed) {}

  template <class Deliver>
  void pass(std::vector<std::byte> bytes, Deliver deliver) {
    if (random_.below(3) != 0) waiting_.push_back(std::move(bytes));
    while (!waiting_.empty() && random_.below(2) == 0) {
      const auto next = waiting_.begin() + random_.below(static_cast<std::uint32_t>(waiting_.size()));
      deliver(*next);
      if (random_.below(4) != 0) waiting_.erase(next);
    }
  }

 private:
  Random random_;
  std::vector<std::vector<std::byte>> waiting_;
};

constexpr std::array cuedKeywords{"ping", "applied", "destroyed", "spawned", "statChanged", "expiring"};

std::string eventText(int frame, std::string_view keyword, Handle subject, const Payload& values) {
  std::string text = fmt::format("{} {} {}:{}", frame, keyword, subject.slot, subject.generation);
  for (const Payload::Entry& entry : values) text += ' ' + entry.value.str();
  return text;
}

/// Counts events as a trace has them, which is another way than a cue's.
struct EventCounter final : Tracer {
  void record(const TraceEntry& entry) override {
    if (entry.kind == TraceEntry::Kind::dispatchEnded && entry.text.empty() &&
        std::ranges::count(cuedKeywords, entry.keyword) != 0)
      ++counts[eventText(frame, entry.keyword, entry.event->subject(), entry.event->values())];
  }

  int frame = 0;
  std::map<std::string, int> counts;
};

/// Keeps what a match's view is told.
struct MatchView {
  explicit MatchView(RollbackBase& match) {
    for (const char* keyword : cuedKeywords) {
      match.cue(keyword, [this, keyword](const Cue<>& cue) {
        const std::string text = eventText(cue.frame, keyword, cue.subject, cue.values);
        counts[text] += cue.cancelled ? -1 : 1;
        RC_ASSERT(counts[text] >= 0);
        if (counts[text] == 0) counts.erase(text);
      });
    }
    match.onTurnover([this](const Turnover& turnover) {
      for (const Handle entity : turnover.went) RC_ASSERT(entities.erase(entity) == 1U);
      for (const Entity entity : turnover.came) RC_ASSERT(entities.insert(entity).second);
    });
  }

  std::map<std::string, int> counts;
  std::set<Handle> entities;
};

bool isHiddenItself(Entity entity) { return (entity.handle().slot + entity.handle().generation) % 3 == 0; }
bool isHidden(Entity entity) { return entity && (isHiddenItself(entity) || isHidden(entity.parent())); }

/// Changes the fields of hidden entities that no modifier reads.
void changeSecrets(World& world, int count) {
  for (const Entity entity : world.entities()) {
    if (!isHidden(entity)) continue;
    for (std::size_t kind = 0; kind + 1 < model::cppKinds; ++kind)
      entity.write(model::kinds.at(kind).name, "count", count);
    entity.write("Effect", "tags", Value::List{std::to_string(count)});
  }
}

}  // namespace

TEST_CASE("over a bad line, a client only ever holds a state that the server had, and goes on as that would",
          "[.online]") {
  test::forAllPrograms("a mirror follows", [&](const std::vector<Op>& program) {
    RandomGame game(program, 0);
    World& server = game.real.world();
    World client(server.registry());
    Publisher publisher(server);
    Mirror mirror(client);
    BadLine down(program.size());
    BadLine up(program.size() + 1);
    std::map<std::vector<std::byte>, std::pair<std::size_t, std::uint64_t>> had;
    std::pair<std::size_t, std::uint64_t> newest(0, client.hash());
    for (std::size_t done = 1; done <= program.size(); ++done) {
      game.interpreter.runTo(done);
      if (program[done - 1][2] % 4 != 0) continue;
      const std::vector<std::byte> packet = publisher.packet();
      had[packet] = {done, server.hash()};
      down.pass(packet, [&](const std::vector<std::byte>& arrived) {
        up.pass(mirror.apply(arrived), [&](const std::vector<std::byte>& receipt) { publisher.acknowledge(receipt); });
        newest = std::max(newest, had.at(arrived));
        detail::validate(client);
        RC_ASSERT(client.hash() == newest.second);
      });
    }
    for (std::size_t index = 0; index < program.size(); index += 8) makeMove(client, program[index]);
    mirror.apply(publisher.packet());
    detail::validate(client);
    World goesOn = game.another();
    for (std::size_t index = 0; index < program.size(); index += 4) {
      makeMove(client, program[index]);
      makeMove(goesOn, program[index]);
    }
    RC_ASSERT(client.hash() == goesOn.hash());
  });
}

TEST_CASE("a rolled-back match ends as a prompt one does, and its cues less those cancelled are that one's events",
          "[.online]") {
  test::forAllPrograms("rollback equals prompt", [&](const std::vector<Op>& program) {
    RandomGame game(program, program.size() / 2);
    const auto step = [](World& world, std::span<const Op> moves) {
      for (const Op& move : moves) makeMove(world, move);
      world.update(0);
    };
    const int frames = static_cast<int>(program.size() / 4);
    const auto movesOf = [&](int frame) { return std::span(program).subspan(2 * static_cast<std::size_t>(frame), 2); };
    EventCounter counter;
    World prompt = game.another();
    prompt.addTracer(counter);
    std::vector<std::uint64_t> hashes;
    for (; counter.frame < frames; ++counter.frame) {
      step(prompt, movesOf(counter.frame));
      hashes.push_back(prompt.hash());
    }

    World late = game.another();
    Rollback<Op> match(late, step, {.window = 4});
    const MatchView view(match);
    Random random(program.size());
    while (match.confirmed() < frames) {
      const int frame = std::min(frames - 1, match.confirmed() + static_cast<int>(random.below(4)));
      const std::uint32_t player = random.below(2);
      match.give(static_cast<int>(player), frame, movesOf(frame)[player]);
      if (random.below(2) == 0) continue;
      if (match.frame() < frames) match.advance();
      if (match.frame() == frames) match.catchUp();
    }
    match.catchUp();
    detail::validate(late);
    for (int frame = std::max(0, frames - 3); frame < frames; ++frame)
      RC_ASSERT(match.hash(frame) == hashes.at(static_cast<std::size_t>(frame)));
    RC_ASSERT(view.counts == counter.counts);
    const std::vector<Entity> alive = late.entities();
    RC_ASSERT(view.entities == std::set<Handle>(alive.begin(), alive.end()));
  });
}

TEST_CASE("a copy goes on as its original does", "[.online]") {
  test::forAllPrograms("a twin equals its original", [&](const std::vector<Op>& program) {
    RandomGame game(program, program.size());
    World home = game.another();
    const std::vector<Entity> all = home.entitiesByAge();
    const Entity root = home.spawn();
    for (const Entity entity : all) {
      if (!entity.parent()) entity.setParent(root);
    }
    home.update(0);
    World away(home.registry());
    away.destroyMany(away.spawnMany(Prefab(away.registry(), "odd", {}), 3));
    away.advance(home.time());
    if (program.size() % 2 == 0) away.copy(root);
    if (program.size() % 2 != 0) parseEntity(away, formatEntity(root), "root.json");
    detail::validate(away);
    for (const Entity entity : home.entitiesByAge()) entity.dispatchEvent(events::spawned);
    RC_ASSERT(describeByAge(away) == describeByAge(home));
    for (std::size_t index = 0; index < program.size(); index += 2) {
      makeMove(home, program[index]);
      makeMove(away, program[index]);
    }
    RC_ASSERT(describeByAge(away) == describeByAge(home));
  });
}

TEST_CASE("no byte of a packet depends on a hidden entity's fields, and a client reads the server's stats",
          "[.online]") {
  test::forAllPrograms("secrets stay", [&](const std::vector<Op>& program) {
    RandomGame game(program, program.size());
    std::array servers{game.another(), game.another()};
    const PublisherOptions options{.sees = std::not_fn(isHiddenItself), .events = {"ping", "applied"}};
    std::array publishers{Publisher(servers[0], options), Publisher(servers[1], options)};
    World client(servers[0].registry());
    Mirror mirror(client);
    for (std::size_t index = 0; index < program.size(); index += 16) {
      // A secret that came into view would rightly be sent.
      const Op move = program[index][0] % 12 == 8 || program[index][0] % 12 == 9 ? Op{} : program[index];
      for (World& server : servers) makeMove(server, move);
      changeSecrets(servers[1], static_cast<int>(index) + 1000);
      servers[1].random().below(9);
      const std::vector<std::byte> packet = publishers[0].packet();
      RC_ASSERT(publishers[1].packet() == packet);
      for (Publisher& publisher : publishers) publisher.acknowledge(mirror.apply(packet));
      detail::validate(client);
      for (const Entity entity : servers[0].entities()) {
        RC_ASSERT(client.entity(entity).alive() == !isHidden(entity));
        for (const char* stat : model::statNames)
          RC_ASSERT(isHidden(entity) || client.entity(entity).read("Pool", stat) == entity.read("Pool", stat));
      }
    }
  });
}

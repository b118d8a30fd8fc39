#include <memory>
#include <rondel/core/detail/inspection.hpp>
#include <rondel/mirror.hpp>
#include <rondel/stats.hpp>

#include "support/files.hpp"

using namespace rondel;

namespace {

/// Counts what happens to it outside the world.
struct Sprite {
  struct Counts {
    int hits = 0;
    int blinks = 0;
    int freed = 0;
  };

  int image = 0;
  std::shared_ptr<Counts> counts = std::make_shared<Counts>();

  void onDamaged(const Damage& /*hit*/) const { ++counts->hits; }
  void blink(Entity /*self*/) const { ++counts->blinks; }
  void free(Entity /*self*/) const { ++counts->freed; }

  static void describe(Spec<Sprite>& spec) {
    spec.name("Sprite");
    spec.local();
    spec.field("image", &Sprite::image);
    spec.on<&Sprite::onDamaged>(events::damaged);
    spec.every<&Sprite::blink>(1);
    spec.onDetach<&Sprite::free>();
  }
};

struct LocalAura {
  static Modifier more(Entity /*self*/, Entity /*subject*/) { return {.add = 1}; }
  static void describe(Spec<LocalAura>& spec) {
    spec.name("LocalAura");
    spec.local();
    spec.modifier<&LocalAura::more>(&Life::max);
  }
};

struct WithSprites {
  static Registry registry() {
    Registry all = test::standardRegistry();
    all.add<Sprite>();
    return all;
  }

  World world{registry()};
  Entity hero = world.spawn(Life{});
  Sprite sprite{7};
};

}  // namespace

TEST_CASE_METHOD(WithSprites, "local: it is in no hash, save, copy, packet or fingerprint, and sends no event") {
  const std::uint64_t hash = world.hash();
  const std::string save = formatWorld(world);
  int events = 0;
  for (const char* keyword : {"componentAttached", "componentRemoved"})
    hero.attachEvent(keyword, [&](Event<>& /*event*/) { ++events; });
  hero.attachComponent(sprite);
  hero.attachComponent(sprite, 5);
  hero.setPriorities("Sprite", {{"damaged", 9}});
  CHECK(world.hash() == hash);
  CHECK(formatWorld(world) == save);

  World client(test::standardRegistry());
  CHECK(client.registry().fingerprint() == world.registry().fingerprint());
  Mirror(client).apply(Publisher(world).packet());
  CHECK(client.hash() == hash);
  CHECK(!world.copy(hero).hasComponent<Sprite>());
  hero.removeComponent<Sprite>();
  CHECK(events == 0);
}

TEST_CASE_METHOD(WithSprites, "local: a restore leaves it working on an entity that stays") {
  const Snapshot snapshot = world.save();
  const WorldImage image = world.image();
  hero.attachComponent(sprite, 2.5);
  hero.setPriorities("Sprite", {{"damaged", 9}});
  const Sprite* address = hero.getComponent<const Sprite>();
  SECTION("from a snapshot") { world.restore(snapshot); }
  SECTION("from an image") { world.restore(image); }
  detail::validate(world);
  CHECK(hero.getComponent<const Sprite>() == address);
  CHECK(test::chainOf(hero, "damaged") == test::Strings{"Sprite", "Life"});
  hero.dispatchEvent(events::damaged, {.amount = 1});
  world.advance(3);
  CHECK(sprite.counts->hits == 1);
  CHECK(sprite.counts->blinks == 2);
  CHECK(sprite.counts->freed == 1);
}

TEST_CASE_METHOD(WithSprites, "local: a restore brings none back, and frees that of an entity that goes") {
  hero.attachComponent(Sprite{}, 9);
  hero.setPriorities("Sprite", {{"damaged", 9}});
  const Snapshot snapshot = world.save();
  hero.removeComponent<Sprite>();
  const Entity later = world.spawn(Life{}, sprite);
  world.restore(snapshot);
  detail::validate(world);
  CHECK(sprite.counts->freed == 1);
  CHECK(sprite.counts.use_count() == 1);
  CHECK(test::chainOf(hero, "damaged") == test::Strings{"Life"});
  CHECK(!hero.timeLeft("Sprite"));
  CHECK(world.spawn(Life{}) == later);
  CHECK(!later.hasComponent<Sprite>());

  World other(registry());
  other.restore(snapshot);
  detail::validate(other);
  CHECK(!other.entity(hero).hasComponent<Sprite>());
}

TEST_CASE_METHOD(WithSprites,
                 "local: its timers neither cut an advance, nor stand still after a restore to another time") {
  hero.attachComponent(Transform{});
  hero.attachComponent(Motion{.ax = 9});
  const Snapshot start = world.save();
  world.advance(5);
  const std::uint64_t hash = world.hash();
  hero.attachComponent(sprite, 2.5);
  world.restore(start);
  CHECK(hero.timeLeft("Sprite") == 2.5);
  world.advance(5);
  CHECK(world.hash() == hash);
  CHECK(sprite.counts->blinks == 2);
  CHECK(sprite.counts->freed == 1);
}

TEST_CASE_METHOD(WithSprites, "local: a packet leaves it on an entity that stays, and frees it from one that goes") {
  World server(registry());
  Publisher publisher(server);
  Mirror mirror(world);
  const Entity first = server.spawn(Life{});
  const Entity second = server.spawn(Life{});
  mirror.apply(publisher.packet());
  for (const Entity entity : world.entities()) entity.attachComponent(sprite);
  first.destroy();
  second.attachComponent(Armor{});
  mirror.apply(publisher.packet());
  detail::validate(world);
  CHECK(world.hash() == server.hash());
  CHECK(sprite.counts->freed == 1);
  CHECK(sprite.counts.use_count() == 2);
  CHECK(world.entity(second).hasComponent<Sprite>());
}

TEST_CASE_METHOD(WithSprites, "local: it can neither modify nor be modified") {
  test::expectParts(test::errorOf([] { Registry().add<LocalAura>(); }), {"LocalAura is local"});
  test::expectParts(test::errorOf([&] { hero.attachComponent(Bonus{.add = {{"Sprite.image", 1}}}); }),
                    {"Sprite.image", "Sprite is local"});
}

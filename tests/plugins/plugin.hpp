#pragma once

#include <rondel/components.hpp>

/// Seen by two shared libraries that are built with hidden visibility, so each has its own copy of every static.
struct Ward {
  int charges = 3;
  rondel::Symbol element = "ice";

  void onDamaged(rondel::Event<rondel::Damage>& hit) {
    if (hit->element == element && charges-- > 0) hit.stopEvent();
  }

  static void describe(rondel::Spec<Ward>& spec) {
    spec.name("Ward");
    spec.field("charges", &Ward::charges);
    spec.on<&Ward::onDamaged>(rondel::events::damaged, {.priority = 1});
  }
};

struct Plugin {
  const void* type;
  void (*add)(rondel::Registry& registry);
  void (*attach)(rondel::Entity entity);
  /// Returns the charges that are left.
  int (*freeze)(rondel::Entity entity);
};

extern "C" {
[[gnu::visibility("default")]] Plugin firstPlugin();
[[gnu::visibility("default")]] Plugin secondPlugin();
[[gnu::visibility("default")]] Plugin pinnedPlugin();
}

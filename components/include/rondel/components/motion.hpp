#pragma once

#include <rondel/components/transform.hpp>

namespace rondel {

struct Motion {
  double vx = 0;
  double vy = 0;
  double ax = 0;
  double ay = 0;

  void accelerate(double dt) {
    vx += ax * dt;
    vy += ay * dt;
    ax = ay = 0;
  }

  /// The pass.
  static void move(World& world, double dt);

  static void describe(Spec<Motion>& spec) {
    spec.name("Motion",
              "In each update, acceleration changes velocity, velocity moves Transform, and acceleration is used up.");
    spec.field("vx", &Motion::vx, {.doc = "Velocity, a second."});
    spec.field("vy", &Motion::vy, {.doc = "Velocity, a second."});
    spec.field("ax", &Motion::ax, {.doc = "Acceleration for the next update."});
    spec.field("ay", &Motion::ay, {.doc = "Acceleration for the next update."});
    spec.pass<&Motion::move>({.priority = 300});
  }
};

}  // namespace rondel

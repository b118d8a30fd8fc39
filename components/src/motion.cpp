#include <rondel/components.hpp>

namespace rondel {

void Motion::move(World& world, double dt) {
  world.each<Motion, Transform>([dt](Motion& motion, Transform& transform) {
    motion.accelerate(dt);
    const double dx = motion.vx * dt;
    const double dy = motion.vy * dt;
    transform.x += dx;
    transform.y += dy;
  });
  world.each<Motion>(without<Transform>, [dt](Motion& motion) { motion.accelerate(dt); });
}

}  // namespace rondel

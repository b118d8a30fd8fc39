#pragma once

#include <functional>
#include <rondel/core/entity.hpp>
#include <string>

namespace rondel {

/// An entity as text, for a console or a debugger: its fields, what each stat is made of, its timers, its children with
/// their time left, and each chain with its holders. `name` says what to call entities, as for `TraceLog::nameBy`.
std::string inspect(Entity entity, const std::function<std::string(Handle)>& name = {});

}  // namespace rondel

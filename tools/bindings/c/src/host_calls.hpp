#pragma once

// How Rondel calls the game's handlers, modifiers and functions.

#include <rondel/core/detail/function.hpp>

#include "host_code.hpp"
#include "host_numbers.hpp"

namespace rondel::c {

/// What a handler, a modifier or a function has as its `context`.
template <class Function>
struct HostCallback {
  Function run;
  void* context;
  std::shared_ptr<const HostCode> code;
};
struct HostHandler : HostCallback<decltype(RondelHandlerSpec::run)> {
  HostNumbers numbers;
};
using HostModifier = HostCallback<decltype(RondelModifierSpec::run)>;
struct HostFunction : HostCallback<decltype(RondelFunctionSpec::run)> {
  std::vector<std::int32_t> parameters;
  std::int32_t result;
  bool isPure;
};

void runHostHandler(void* component, void* payload, detail::Frame& frame);
void runHostModifier(const detail::ModifierInfo& info, const void* component, Entity holder, Entity subject,
                     detail::Contribution& into);
void runHostFunction(detail::NativeCall& call);

[[noreturn]] void throwNoType(std::int32_t type);

/// Calls `use` with an empty object of the C++ type in which a function is given or gives that `RONDEL_TYPE`.
template <class Use>
auto withPassed(std::int32_t type, Use use) {
  // clang-format off
  switch (type) {
    case RONDEL_TYPE_NUMBER: return use(0.0);
    case RONDEL_TYPE_FLOAT: return use(0.0F);
    case RONDEL_TYPE_INT32: return use(std::int32_t{});
    case RONDEL_TYPE_FLAG: return use(false);
    case RONDEL_TYPE_ENTITY: return use(Handle());
    case RONDEL_TYPE_TEXT: case RONDEL_TYPE_PREFAB: return use(std::string());
    case RONDEL_TYPE_NUMBERS: return use(std::vector<double>());
    case RONDEL_TYPE_TEXTS: return use(std::vector<std::string>());
    case RONDEL_TYPE_ENTITIES: return use(std::vector<Handle>());
    case RONDEL_TYPE_MAP: return use(std::map<std::string, double>());
    default: throwNoType(type);
  }
  // clang-format on
}

}  // namespace rondel::c

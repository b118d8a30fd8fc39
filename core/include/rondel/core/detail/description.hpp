#pragma once

#include <new>
#include <rondel/core/type_info.hpp>

namespace rondel::detail {

/// Checks a description, and freezes it.
TypePtr finishType(TypeInfo type, const void* defaults);
/// Why nothing can hear that keyword in that way ("cannot ..."), or an empty string.
std::string hearingFault(Name keyword, const HandlerOptions& options);
/// Why `$priority` cannot move this component's handler for this keyword, or an empty string.
std::string priorityFault(const TypeInfo& component, Name keyword);
/// Assigns the described fields, and no other members.
void copyFields(const TypeInfo& type, void* object, const void* from);
/// Whether this thread is inside that type's `describe`.
bool isBeingDescribed(TypeGetter type);

/// The part of a `Spec` that is the same for every type. It is compiled once, and not in each file that has a
/// component.
class Description {
 public:
  explicit Description(TypeGetter described);
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;
  ~Description();

  TypeInfo* operator->() { return &type_; }

  void name(Name name, std::string_view doc);
  void addField(Name name, const FieldType& type, std::size_t offset, const FieldOptions& options);
  void setChangeHook(std::size_t offset, ChangeHook hook);
  HandlerInfo& addHandler(Name keyword, HandlerOptions options, StepFunction run);
  HandlerInfo& lastHandler();
  /// Its period is `seconds`, or else the field at `offset`.
  void addEvery(int priority, StepFunction tick, double seconds, std::optional<std::size_t> offset);
  void addModifier(const ModifierInfo& modifier);
  void setEffects(const HandlerEffects& effects);
  TypePtr finish(const void* defaults);

 private:
  TypeInfo type_;
};

template <class T>
inline constexpr Lifetime lifetimeOf{
    .construct = [](const TypeInfo&, void* object) { new (object) T(); },
    .move = [](const TypeInfo&, void* object, void* from) { new (object) T(std::move(*static_cast<T*>(from))); },
    .assign = [](const TypeInfo&, void* object,
                 void* from) { *static_cast<T*>(object) = std::move(*static_cast<T*>(from)); },
    .destroy = [](const TypeInfo&, void* object) { static_cast<T*>(object)->~T(); },
};

}  // namespace rondel::detail

#include <new>
#include <rondel/core/error.hpp>
#include <rondel/core/instance.hpp>
#include <utility>

#include "reflect/types.hpp"

namespace rondel {
namespace {

void release(const TypeInfo& type, void* data) { operator delete(data, std::align_val_t{type.alignment}); }

template <class Construct>
void* create(const TypeInfo& type, Construct construct) {
  void* data = operator new(type.size, std::align_val_t{type.alignment});
  try {
    construct(data);
  } catch (...) {
    release(type, data);
    throw;
  }
  return data;
}

}  // namespace

Instance::Instance(TypePtr type) : type_(std::move(type)) {
  if (!type_) throw Error("an Instance needs a type, and was given none: is the component registered?");
  data_ = create(*type_, [&](void* data) { type_->lifetime.construct(*type_, data); });
}

Instance::Instance(TypePtr type, void* movable)
    : type_(std::move(type)), data_(create(*type_, [&](void* data) { type_->lifetime.move(*type_, data, movable); })) {}

Instance::Instance(const Instance& other)
    : type_(other.type_), data_(create(*type_, [&](void* data) { detail::copyObject(*type_, data, other.data_); })) {}

Instance::Instance(Instance&& other) noexcept
    : type_(std::move(other.type_)), data_(std::exchange(other.data_, nullptr)) {}

Instance& Instance::operator=(Instance other) noexcept {
  type_.swap(other.type_);
  std::swap(data_, other.data_);
  return *this;
}

Instance::~Instance() {
  if (data_ == nullptr) return;
  type_->lifetime.destroy(*type_, data_);
  release(*type_, data_);
}

}  // namespace rondel

#pragma once

// A handle is a number that is never used twice, and not an address, so a wrong one is always noticed.

#include <lanepipe/compiler.h>

#include <cstdint>
#include <memory>
#include <utility>

#include "glsl/language.h"
#include "util/function_ref.h"

namespace lp::compiler {

struct Object {
  virtual ~Object() = default;
};

/// Ends a call with a result other than LANEPIPE_OK.
struct Refusal {
  lanepipe_result result;
};

inline void expect(bool holds, lanepipe_result otherwise = LANEPIPE_BAD_ARGUMENT) {
  if (!holds) throw Refusal{otherwise};
}

/// Runs the body of a public function. No exception leaves it.
lanepipe_result guarded(FunctionRef<void()> body);

uintptr_t add_object(std::shared_ptr<Object> object);
std::shared_ptr<Object> find_object(uintptr_t number);
void remove_object(uintptr_t number);

/// What a pointer argument points to.
template <typename T>
T& target(T* pointer) {
  expect(pointer != nullptr);
  return *pointer;
}

template <typename T>
std::shared_ptr<T> find(typename T::Handle handle) {
  auto object = std::dynamic_pointer_cast<T>(find_object(reinterpret_cast<uintptr_t>(handle)));
  expect(object != nullptr, LANEPIPE_BAD_HANDLE);
  return object;
}

template <typename T>
lanepipe_result with(typename T::Handle handle, FunctionRef<void(T&)> body) {
  return guarded([&] { body(*find<T>(handle)); });
}

template <typename T, typename... Args>
void create(typename T::Handle* handle, Args&&... arguments) {
  expect(handle != nullptr);
  *handle = reinterpret_cast<typename T::Handle>(add_object(std::make_shared<T>(std::forward<Args>(arguments)...)));
}

template <typename T>
lanepipe_result destroy(typename T::Handle handle) {
  return with<T>(handle, [&](T&) { remove_object(reinterpret_cast<uintptr_t>(handle)); });
}

glsl::Stage stage_of(lanepipe_stage stage);

}  // namespace lp::compiler

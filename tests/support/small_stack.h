#pragma once

#include <gtest/gtest.h>
#include <pthread.h>

#include <functional>

namespace lp::test {

#ifdef LP_SANITIZED
/// A sanitizer's frames are several times as large, and TSan takes its own state out of the stack.
inline constexpr size_t small_stack_bytes = size_t{8} << 20;
#else
/// What the manual says is enough.
inline constexpr size_t small_stack_bytes = size_t{256} << 10;
#endif

inline void on_small_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, small_stack_bytes);
  const auto run = [](void* erased) -> void* {
    (*static_cast<std::function<void()>*>(erased))();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace lp::test

#pragma once

#include <pthread.h>

namespace lp {

/// The calling thread's own T, made on first use. Unlike a thread_local object, that of the main thread outlives the
/// application's static destructors and exit handlers, which may still draw.
template <typename T>
T& per_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* object) { delete static_cast<T*>(object); });
    return created;
  }();
  auto* object = static_cast<T*>(pthread_getspecific(key));
  if (!object) pthread_setspecific(key, object = new T);
  return *object;
}

}  // namespace lp

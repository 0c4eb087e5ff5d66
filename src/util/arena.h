#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace lp {

/// A bump allocator. Everything in it is destroyed at once, newest first.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { reset(); }

  /// Uninitialised memory. `alignment` is a power of two.
  void* allocate(size_t size, size_t alignment = alignof(std::max_align_t)) {
    const uintptr_t start = (next_ + alignment - 1) & ~(alignment - 1);
    if (start + size > end_) return allocate_in_next_chunk(size, alignment);
    next_ = start + size;
    return reinterpret_cast<void*>(start);
  }

  template <typename T, typename... Args>
  T* make(Args&&... args) {
    if constexpr (std::is_trivially_destructible_v<T>) {
      return new (allocate(sizeof(T), alignof(T))) T(std::forward<Args>(args)...);
    } else {
      void* cleanup = allocate(sizeof(Cleanup), alignof(Cleanup));
      T* object = new (allocate(sizeof(T), alignof(T))) T(std::forward<Args>(args)...);
      cleanups_ = new (cleanup) Cleanup{cleanups_, object, [](void* erased) { static_cast<T*>(erased)->~T(); }};
      return object;
    }
  }

  /// An array whose elements are left as the memory was.
  template <typename T>
  std::span<T> raw_array(size_t count, size_t alignment = alignof(T)) {
    static_assert(std::is_trivially_destructible_v<T>);
    return {static_cast<T*>(allocate(count * sizeof(T), alignment)), count};
  }

  /// An array of value-initialised elements.
  template <typename T>
  std::span<T> array(size_t count) {
    const std::span<T> elements = raw_array<T>(count);
    std::uninitialized_value_construct_n(elements.data(), count);
    return elements;
  }

  template <typename T>
  std::span<std::remove_const_t<T>> copy(std::span<T> source) {
    const auto elements = raw_array<std::remove_const_t<T>>(source.size());
    std::uninitialized_copy_n(source.data(), source.size(), elements.data());
    return elements;
  }

  std::string_view copy(std::string_view text) { return {copy(std::span(text)).data(), text.size()}; }

  /// Destroys the contents and keeps the memory for reuse.
  void reset();

  /// The size of the chunks that hold something.
  size_t bytes_used() const { return bytes_used_; }

 private:
  struct Chunk {
    std::unique_ptr<std::byte[]> data;
    size_t size;
  };
  struct Cleanup {
    Cleanup* next;
    void* object;
    void (*destroy)(void*);
  };

  void* allocate_in_next_chunk(size_t size, size_t alignment);

  uintptr_t next_ = 0;
  uintptr_t end_ = 0;
  std::vector<Chunk> chunks_;
  size_t chunks_used_ = 0;
  size_t bytes_used_ = 0;
  Cleanup* cleanups_ = nullptr;
};

}  // namespace lp

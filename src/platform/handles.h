#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace lp::platform {

/// Guards the tables of displays, contexts and drawables in every window-system API. It is not held while drawing.
std::mutex& object_mutex();

/// The zero of whatever type a call has: what it returns when it fails.
struct Zero {
  template <typename Result>
  operator Result() const {
    return Result{};
  }
};

/// The objects that the application's handles stand for. Those that leave it are returned, to die outside the lock.
template <typename Object, typename Handle = void*>
class Handles {
 public:
  using Map = std::map<Handle, std::shared_ptr<Object>>;

  /// Returns the handle.
  Handle add(Handle handle, const std::shared_ptr<Object>& object) {
    const std::scoped_lock lock(object_mutex());
    objects_.emplace(handle, object);
    return handle;
  }
  /// Null if there is none.
  std::shared_ptr<Object> find(Handle handle) const {
    const std::scoped_lock lock(object_mutex());
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }
  std::shared_ptr<Object> remove(Handle handle) {
    const std::scoped_lock lock(object_mutex());
    auto node = objects_.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }
  Map remove_all() {
    const std::scoped_lock lock(object_mutex());
    return std::exchange(objects_, {});
  }
  Map all() const {
    const std::scoped_lock lock(object_mutex());
    return objects_;
  }

 private:
  Map objects_;
};

}  // namespace lp::platform

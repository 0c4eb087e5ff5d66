#include "mesa/context/names.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace lp::gl {
namespace {

constexpr GLuint first_high_name = 1 << 20;

}  // namespace

const Names::Slot* Names::existing(GLuint name) const {
  if (name < low_.size()) return low_[name].used ? &low_[name] : nullptr;
  const auto found = high_.find(name);
  return found == high_.end() ? nullptr : &found->second;
}

Names::Slot& Names::claim(GLuint name) {
  if (name < first_high_name && name >= low_.size()) low_.resize(name + 1);
  Slot& slot = name < first_high_name ? low_[name] : high_[name];
  slot.used = true;
  return slot;
}

void Names::generate(GLsizei count, GLuint* names) {
  const std::lock_guard lock(mutex_);
  for (GLsizei i = 0; i < count; ++i) {
    while (existing(lowest_free_)) ++lowest_free_;
    claim(lowest_free_);
    names[i] = lowest_free_++;
  }
}

GLuint Names::generate_block(GLuint count) {
  const std::lock_guard lock(mutex_);
  while (existing(lowest_free_)) ++lowest_free_;
  GLuint first = lowest_free_;
  for (GLuint name = first; name - first < count; ++name) {
    if (name == std::numeric_limits<GLuint>::max()) return 0;
    if (existing(name)) first = name + 1;
  }
  for (GLuint i = 0; i < count; ++i) claim(first + i);
  return first;
}

void Names::erase_block(GLuint first, GLuint count) {
  const std::lock_guard lock(mutex_);
  const uint64_t end = uint64_t{first} + count;
  for (uint64_t name = first; name < std::min<uint64_t>(end, low_.size()); ++name) low_[name] = {};
  if (count < high_.size()) {
    for (uint64_t name = first; name < end && name <= UINT32_MAX; ++name) high_.erase(static_cast<GLuint>(name));
  } else {
    std::erase_if(high_, [&](const auto& entry) { return entry.first >= first && entry.first < end; });
  }
  lowest_free_ = std::min(lowest_free_, std::max(first, 1U));
}

bool Names::is_used(GLuint name) const {
  const std::lock_guard lock(mutex_);
  return existing(name) != nullptr;
}

std::shared_ptr<Object> Names::find_object(GLuint name) const {
  const std::lock_guard lock(mutex_);
  const Slot* slot = existing(name);
  return slot ? slot->object : nullptr;
}

std::shared_ptr<Object> Names::exchange(GLuint name, std::shared_ptr<Object> object) {
  const std::lock_guard lock(mutex_);
  return std::exchange(claim(name).object, std::move(object));
}

std::shared_ptr<Object> Names::find_or_make(GLuint name, FunctionRef<std::shared_ptr<Object>()> make) {
  const std::lock_guard lock(mutex_);
  Slot& slot = claim(name);
  if (!slot.object) slot.object = make();
  return slot.object;
}

std::shared_ptr<Object> Names::release(GLuint name) {
  const std::lock_guard lock(mutex_);
  if (name == 0 || !existing(name)) return nullptr;
  std::shared_ptr<Object> object = std::exchange(claim(name), {}).object;
  if (name >= first_high_name) high_.erase(name);
  lowest_free_ = std::min(lowest_free_, name);
  return object;
}

std::vector<std::shared_ptr<Object>> Names::all_objects() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Object>> objects;
  for (const Slot& slot : low_) {
    if (slot.object) objects.push_back(slot.object);
  }
  for (const auto& [name, slot] : high_) {
    if (slot.object) objects.push_back(slot.object);
  }
  return objects;
}

}  // namespace lp::gl

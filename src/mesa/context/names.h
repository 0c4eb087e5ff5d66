#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "mesa/gl.h"
#include "util/function_ref.h"

namespace lp::gl {

/// What every named object has. Bindings hold shared pointers, so an object outlives its name while it is in use.
struct Object {
  explicit Object(GLuint name = 0) : name(name) {}
  virtual ~Object() = default;

  GLuint name;
  std::string label;
};

/// The name of what is bound; zero for nothing.
template <typename T>
GLuint name_of(const std::shared_ptr<T>& object) {
  return object ? object->name : 0;
}

/// Names and their objects. A name may be reserved and have no object yet. Any thread may call it.
class Names {
 public:
  /// Reserves unused names, as glGen* does.
  void generate(GLsizei count, GLuint* names);
  /// Reserves `count` consecutive names and returns the first; zero if there are none.
  GLuint generate_block(GLuint count);
  /// Whether the name is reserved or has an object.
  bool is_used(GLuint name) const;
  std::shared_ptr<Object> find_object(GLuint name) const;
  /// Frees the names from `first` on, in time that is bounded by the names in use.
  void erase_block(GLuint first, GLuint count);

 protected:
  /// Returns the object that the name had.
  std::shared_ptr<Object> exchange(GLuint name, std::shared_ptr<Object> object);
  std::shared_ptr<Object> find_or_make(GLuint name, FunctionRef<std::shared_ptr<Object>()> make);
  std::shared_ptr<Object> release(GLuint name);
  std::vector<std::shared_ptr<Object>> all_objects() const;

 private:
  struct Slot {
    std::shared_ptr<Object> object;
    bool used = false;
  };

  const Slot* existing(GLuint name) const;
  Slot& claim(GLuint name);

  mutable std::mutex mutex_;
  std::vector<Slot> low_;  ///< By name. Only a program that chooses its own names reaches `high_`.
  std::unordered_map<GLuint, Slot> high_;
  GLuint lowest_free_ = 1;  ///< No lower name is free.
};

/// T derives from Object.
template <typename T>
class NameTable : public Names {
 public:
  std::shared_ptr<T> find(GLuint name) const { return std::static_pointer_cast<T>(find_object(name)); }
  /// The name's object, made as T(name, arguments...) if there is none.
  template <typename... Args>
  std::shared_ptr<T> find_or_create(GLuint name, const Args&... arguments) {
    const auto make = [&]() -> std::shared_ptr<Object> { return std::make_shared<T>(name, arguments...); };
    return std::static_pointer_cast<T>(find_or_make(name, make));
  }
  /// Gives a name an object, in place of any that it had.
  void insert(GLuint name, std::shared_ptr<T> object) { exchange(name, std::move(object)); }
  /// Frees a name, and returns the object that it had.
  std::shared_ptr<T> erase(GLuint name) { return std::static_pointer_cast<T>(release(name)); }
  /// The table is not locked during the visits.
  void for_each(FunctionRef<void(T&)> visit) const {
    for (const auto& object : all_objects()) visit(static_cast<T&>(*object));
  }
};

}  // namespace lp::gl

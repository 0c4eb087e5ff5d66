#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "compiler/handles.h"
#include "glsl/link/link.h"

namespace lp::compiler {

struct BindingList : Object {
  using Handle = lanepipe_bindings;

  glsl::Bindings::Locations slots;
};

/// Any number of threads may use one.
class UniformMap : public Object {
 public:
  using Handle = lanepipe_uniform_map;

  /// False if the name has a location, or the locations are not free.
  bool set(const std::string& name, uint32_t location, uint32_t count);
  std::optional<uint32_t> find(const std::string& name) const;

  /// Moves the uniforms to their locations, and adds those that the map lacks. If that cannot be done, it says why
  /// and leaves the map as it was.
  std::string apply(glsl::Program& program);

 private:
  struct Range {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  bool is_free(uint32_t first, uint32_t count) const;
  void claim(const std::string& name, Range range);

  mutable std::mutex mutex_;
  std::map<std::string, Range> by_name_;
  std::map<uint32_t, uint32_t> ends_;  ///< By the first location of each range.
};

}  // namespace lp::compiler

// Binding lists and uniform maps.

#include "compiler/locations.h"

#include <fmt/core.h>

#include <iterator>

namespace lp::compiler {

bool UniformMap::is_free(uint32_t first, uint32_t count) const {
  if (uint64_t{first} + count > glsl::max_uniform_locations) return false;
  const auto after = ends_.lower_bound(first + count);
  return after == ends_.begin() || std::prev(after)->second <= first;
}

void UniformMap::claim(const std::string& name, Range range) {
  by_name_[name] = range;
  ends_[range.first] = range.first + range.count;
}

bool UniformMap::set(const std::string& name, uint32_t location, uint32_t count) {
  const std::lock_guard lock(mutex_);
  if (count == 0 || by_name_.contains(name) || !is_free(location, count)) return false;
  claim(name, {location, count});
  return true;
}

std::optional<uint32_t> UniformMap::find(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::nullopt : std::optional(found->second.first);
}

std::string UniformMap::apply(glsl::Program& program) {
  const std::lock_guard lock(mutex_);
  glsl::Bindings::Locations wanted;
  uint32_t next = ends_.empty() ? 0 : ends_.rbegin()->second;
  for (const uint32_t idle : program.idle_locations) next = std::max(next, idle + 1);
  for (const glsl::Uniform& uniform : program.uniforms) {
    if (uniform.location < 0) continue;
    const auto found = by_name_.find(uniform.name);
    if (uniform.is_explicit) {
      const auto own = static_cast<uint32_t>(uniform.location);
      if (found == by_name_.end() ? !is_free(own, uniform.location_count()) : found->second.first != own) {
        return fmt::format("the shader puts '{}' at location {}, and the uniform map does not", uniform.name, own);
      }
      next = std::max(next, own + uniform.location_count());
    }
    if (found == by_name_.end()) continue;
    const auto [first, count] = found->second;
    if (uniform.location_count() > count && !is_free(first + count, uniform.location_count() - count)) {
      return fmt::format("'{}' has {} elements, but the uniform map has room for only {}", uniform.name,
                         uniform.location_count(), count);
    }
    wanted[uniform.name] = first;
    next = std::max(next, first + uniform.location_count());
  }
  for (const glsl::Uniform& uniform : program.uniforms) {
    if (uniform.location >= 0 && !uniform.is_explicit && wanted.try_emplace(uniform.name, next).second)
      next += uniform.location_count();
  }
  if (std::string fault = glsl::locate_uniforms(program, wanted); !fault.empty()) return fault;
  for (const glsl::Uniform& uniform : program.uniforms) {
    if (uniform.location < 0 || uniform.name.empty()) continue;
    claim(uniform.name,
          {static_cast<uint32_t>(uniform.location), std::max(by_name_[uniform.name].count, uniform.location_count())});
  }
  return {};
}

}  // namespace lp::compiler

using namespace lp::compiler;

lanepipe_result lanepipe_bindings_create(lanepipe_bindings* bindings) {
  return guarded([&] { create<BindingList>(bindings); });
}

lanepipe_result lanepipe_bindings_destroy(lanepipe_bindings bindings) { return destroy<BindingList>(bindings); }

lanepipe_result lanepipe_bindings_set(lanepipe_bindings bindings, const char* name, uint32_t slot) {
  return with<BindingList>(bindings, [&](BindingList& self) { self.slots[&target(name)] = slot; });
}

lanepipe_result lanepipe_bindings_find(lanepipe_bindings bindings, const char* name, uint32_t* slot) {
  return with<BindingList>(bindings, [&](BindingList& self) {
    const auto found = self.slots.find(&target(name));
    expect(found != self.slots.end(), LANEPIPE_NOT_FOUND);
    target(slot) = found->second;
  });
}

lanepipe_result lanepipe_uniform_map_create(lanepipe_uniform_map* map) {
  return guarded([&] { create<UniformMap>(map); });
}

lanepipe_result lanepipe_uniform_map_destroy(lanepipe_uniform_map map) { return destroy<UniformMap>(map); }

lanepipe_result lanepipe_uniform_map_set(lanepipe_uniform_map map, const char* name, uint32_t location,
                                         uint32_t count) {
  return with<UniformMap>(map, [&](UniformMap& self) { expect(name && self.set(name, location, count)); });
}

lanepipe_result lanepipe_uniform_map_find(lanepipe_uniform_map map, const char* name, uint32_t* location) {
  return with<UniformMap>(map, [&](UniformMap& self) {
    const std::optional<uint32_t> found = self.find(&target(name));
    expect(found.has_value(), LANEPIPE_NOT_FOUND);
    target(location) = *found;
  });
}

// Gives the uniforms of the default block their locations.

#include <fmt/core.h>

#include <algorithm>

#include "glsl/link/link.h"

namespace lp::glsl {
namespace {

struct Range {
  uint64_t first = 0;
  uint64_t end = 0;
  Uniform* owner = nullptr;  ///< Null for locations that are free or idle.
};

std::string describe(const Range& range) {
  return range.owner ? fmt::format("uniform '{}'", range.owner->name) : "an inactive uniform";
}

}  // namespace

std::string locate_uniforms(Program& program, const Bindings::Locations& bound) {
  std::vector<Range> taken;
  std::vector<Uniform*> others;
  for (const uint32_t location : program.idle_locations) taken.push_back({location, uint64_t{location} + 1});
  for (Uniform& uniform : program.uniforms) {
    if (!uniform.has_location()) continue;
    const auto found = uniform.name.empty() ? bound.end() : bound.find(uniform.name);
    if (uniform.is_explicit || found != bound.end()) {
      const uint64_t first = uniform.is_explicit ? static_cast<uint32_t>(uniform.location) : found->second;
      taken.push_back({first, first + uniform.location_count(), &uniform});
    } else {
      others.push_back(&uniform);
    }
  }
  std::ranges::stable_sort(taken, {}, &Range::first);

  const auto does_not_fit = [](const Range& range) {
    return fmt::format("{} does not fit in the {} locations", describe(range), max_uniform_locations);
  };
  std::vector<Range> gaps;
  uint64_t next = 0;
  for (const Range& range : taken) {
    if (range.first < next) return fmt::format("{} at location {} overlaps another", describe(range), range.first);
    if (range.end > max_uniform_locations) return does_not_fit(range);
    if (range.first > next) gaps.push_back({next, range.first});
    if (range.owner) range.owner->location = static_cast<int32_t>(range.first);
    next = range.end;
  }
  gaps.push_back({next, max_uniform_locations});

  auto first_gap = gaps.begin();
  for (Uniform* uniform : others) {
    const auto gap = std::find_if(
        first_gap, gaps.end(), [&](const Range& each) { return each.end - each.first >= uniform->location_count(); });
    if (gap == gaps.end()) return does_not_fit({.owner = uniform});
    uniform->location = static_cast<int32_t>(gap->first);
    gap->first += uniform->location_count();
    while (first_gap != gaps.end() && first_gap->first == first_gap->end) ++first_gap;
  }
  return {};
}

}  // namespace lp::glsl

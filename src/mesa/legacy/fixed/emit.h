#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "gallium/tgsi/builder.h"
#include "mesa/legacy/fixed/keys.h"

namespace lp::gl {

/// Writes a shader whose constants are all GL state. Work on constants alone is left in the shader: the driver does it
/// once for a draw, and a change of state then costs only a copy.
class FixedBuilder : public tgsi::Builder {
 public:
  using Builder::Builder;

  tgsi::Src state(StateName name, unsigned index = 0, unsigned part = 0) {
    const StateVariable variable{name, static_cast<uint8_t>(index), static_cast<uint8_t>(part)};
    const auto slot = static_cast<uint32_t>(std::ranges::find(loads, variable, &StateLoad::variable) - loads.begin());
    if (slot == loads.size()) loads.push_back({variable, slot});
    return constant(slot);
  }

  template <size_t size = 4>
  std::array<tgsi::Src, size> matrix(StateName name, unsigned index = 0) {
    std::array<tgsi::Src, size> columns;
    for (unsigned column = 0; column < size; ++column) columns[column] = state(name, index, column);
    return columns;
  }

  std::vector<StateLoad> loads;
};

void emit_fixed_shader(FixedBuilder& b, const VertexKey& key);
void emit_fixed_shader(FixedBuilder& b, const FragmentKey& key);

}  // namespace lp::gl

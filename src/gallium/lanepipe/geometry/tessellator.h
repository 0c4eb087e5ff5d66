#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "gallium/pipe/draw.h"

/// The tessellation primitive generator: GL 4.6, section 11.2.2, under the rules of section A.4.
namespace lp::driver {

/// How an evaluation shader wants its patches divided.
struct TessellationMode {
  tgsi::TessDomain domain = tgsi::TessDomain::triangles;
  tgsi::TessSpacing spacing = tgsi::TessSpacing::equal;
  bool clockwise = false;
  bool points = false;

  bool operator==(const TessellationMode&) const = default;

  unsigned corners() const { return points ? 1 : domain == tgsi::TessDomain::isolines ? 2 : 3; }
};

/// All that the division of one patch depends on. Levels that give the same division compare equal.
struct Division {
  /// Nothing if the levels discard the patch.
  static std::optional<Division> of(const TessellationMode& mode, const pipe::TessellationLevels& asked);

  bool operator==(const Division&) const = default;

  uint32_t primitive_count() const;

  TessellationMode mode;
  pipe::TessellationLevels levels;  ///< Clamped.
};

/// The vertices and primitives of a division.
struct Mesh {
  static constexpr unsigned max_vertices = (pipe::max_tessellation_level + 1) * (pipe::max_tessellation_level + 1);
  static constexpr unsigned max_primitives = 2 * pipe::max_tessellation_level * pipe::max_tessellation_level;

  uint32_t vertex_count = 0;
  uint32_t primitive_count = 0;
  /// Multiples of 2^-23, so that 1 - u, 1 - v and 1 - u - v are exact.
  std::array<float, max_vertices> u;
  std::array<float, max_vertices> v;
  std::array<std::array<uint16_t, max_primitives>, 3> corners;
};

void tessellate(const Division& division, Mesh& mesh);

}  // namespace lp::driver

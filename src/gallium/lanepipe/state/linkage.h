#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gallium/lanepipe/state/shader.h"

/// Shaded vertices are stored in chunks of 16. A chunk has a *row* for each component that a later stage needs.
namespace lp::driver {

constexpr unsigned chunk_vertices = 16;
constexpr unsigned row_bytes = chunk_vertices * sizeof(float);

using Row = uint16_t;
constexpr Row no_row = 0xffff;
using RegisterRows = std::array<Row, 4>;
constexpr RegisterRows no_rows{no_row, no_row, no_row, no_row};

/// The linear values from which smooth points and lines get their coverage:
/// saturate(1 + radius - length(u, v)) * saturate(1 + half_length - |along|).
enum CoverageRow : uint8_t {
  coverage_u,
  coverage_v,
  coverage_radius,
  coverage_along,
  coverage_half_length,
  coverage_rows
};

/// The rows that a fragment shader reads: the *varyings*. They do not depend on the stages before it.
struct VaryingRows {
  VaryingRows() = default;
  VaryingRows(const Shader& fragment, bool two_sided, bool smooth);

  std::vector<RegisterRows> front;  ///< By input.
  std::vector<RegisterRows> back;   ///< The same, except for two-sided colours.
  Row point_coord = no_row;         ///< The first of two.
  Row coverage = no_row;            ///< The first of coverage_rows.
  Row count = 0;
};

tgsi::Interpolation interpolation_of(const tgsi::Varying& input, bool flat_shade);

/// What a shader stores in a row.
struct RowSource {
  enum class Kind : uint8_t { zero, one, output, clamped_output, plane_distance };

  Kind kind = Kind::zero;
  uint8_t output = 0;     ///< For a distance, the output that the plane applies to,
  uint8_t component = 0;  ///< and the plane.
  tgsi::Interpolation interpolation = tgsi::Interpolation::perspective;
};

/// The state that a Linkage depends on.
struct LinkageKey {
  uint8_t clip_enable = 0;
  bool flat_shade = false;
  bool two_sided = false;
  bool clamp_color = false;
  bool smooth = false;
  bool point_size = false;
  bool edge_flags = false;
  bool every_output = false;  ///< For stream output and primitive sinks.
};

/// How vertices get from stage to stage. Those of the last stage have the position, then the varyings, then the rest.
struct Linkage {
  /// `geometry` and `fragment` may be null.
  Linkage(const LinkageKey& key, const Shader& vertex, const Shader* geometry, const Shader* fragment);

  static constexpr Row first_varying = 4;

  uint64_t id = unique_id();
  std::vector<RowSource> rows;
  VaryingRows varyings;  ///< These count from first_varying.
  Row point_size = no_row;
  Row edge_flag = no_row;
  Row layer = no_row;
  Row primitive_id = no_row;
  Row first_distance = 0;
  uint32_t distance_count = 0;
  std::vector<RegisterRows> outputs;        ///< By the last stage's outputs, if the key asks for them all.
  std::array<RegisterRows, 8> texcoords{};  ///< What sprites can replace.

  std::vector<RowSource> geometry_rows;       ///< What the vertex shader stores for a geometry shader,
  std::vector<RegisterRows> geometry_inputs;  ///< and where each of its inputs finds that.
};

}  // namespace lp::driver

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gallium/lanepipe/state/shader.h"
#include "gallium/pipe/limits.h"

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
  Row layer = no_row;               ///< This and the next are flat, and as the shader wrote them, in range or not.
  Row viewport = no_row;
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
  uint8_t patch_vertices = 0;  ///< Zero without tessellation.
  bool flat_shade = false;
  bool two_sided = false;
  bool clamp_color = false;
  bool smooth = false;
  bool point_size = false;
  bool edge_flags = false;
  bool every_output = false;  ///< For stream output and primitive sinks.
};

/// For each component of some registers, the bytes from the start of a chunk to its row. Routines index it too.
using RowTable = std::vector<std::array<int32_t, 4>>;

/// What a shader stores for a later one that reads whole primitives or patches.
struct Handover {
  std::vector<RowSource> rows;
  RowTable inputs;  ///< Of the reader.
};

/// Patches are stored in chunks of 16 too. What each of their vertices has takes so many consecutive rows.
struct PatchLayout {
  enum : uint8_t { outer_levels = 0, inner_levels = 4, id = 6, fixed_rows };
  static constexpr int32_t absent = -1;

  uint32_t input_vertices = 0;
  uint32_t vertices = 0;  ///< After the control shader.
  bool has_control = false;
  uint32_t row_count = fixed_rows;
  RowTable control_outputs;
  RowTable evaluation_inputs;
};

/// The shaders that a draw runs. All but the first may be null; a control shader needs an evaluation shader.
struct LinkedShaders {
  const Shader& last() const { return geometry ? *geometry : evaluation ? *evaluation : *vertex; }

  const Shader* vertex = nullptr;
  const Shader* control = nullptr;
  const Shader* evaluation = nullptr;
  const Shader* geometry = nullptr;
  const Shader* fragment = nullptr;
};

/// How vertices get from stage to stage. Those of the last stage have the position, then the varyings, then the rest.
struct Linkage {
  Linkage(const LinkageKey& key, const LinkedShaders& shaders);

  static constexpr Row first_varying = 4;

  /// What the vertex or the evaluation shader stores.
  std::span<const RowSource> rows_after(tgsi::Stage stage) const {
    if (stage == tgsi::Stage::vertex && patch.vertices != 0) return to_patches.rows;
    return has_geometry ? to_geometry.rows : rows;
  }

  uint64_t id = unique_id();
  std::vector<RowSource> rows;
  VaryingRows varyings;  ///< These count from first_varying.
  Row point_size = no_row;
  Row edge_flag = no_row;
  Row layer = no_row;
  Row viewport = no_row;
  Row primitive_id = no_row;
  Row first_distance = 0;
  uint32_t clip_distances = 0;
  uint32_t cull_distances = 0;              ///< Their rows follow.
  std::vector<RegisterRows> outputs;        ///< By the last stage's outputs, if the key asks for them all.
  std::array<RegisterRows, 8> texcoords{};  ///< What sprites can replace.

  bool has_geometry = false;
  Handover to_geometry;
  Handover to_patches;  ///< For the control shader, or without one the evaluation shader.
  PatchLayout patch;
};

}  // namespace lp::driver

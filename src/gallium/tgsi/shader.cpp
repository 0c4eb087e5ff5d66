#include "gallium/tgsi/shader.h"

namespace lp::tgsi {

const OpInfo& op_info(Op op) {
  static constexpr OpInfo table[] = {
#define LP_TGSI_OP(name, mnemonic, shape, result, sources) {mnemonic, Shape::shape, result, sources},
#include "gallium/tgsi/opcodes.def"
#undef LP_TGSI_OP
  };
  return table[static_cast<unsigned>(op)];
}

unsigned coordinate_count(TextureTarget target) {
  const bool layered = target == TextureTarget::array_1d || target == TextureTarget::array_2d ||
                       target == TextureTarget::cube_array || target == TextureTarget::ms_array_2d;
  return dimension_count(target) + (layered ? 1 : 0);
}

unsigned dimension_count(TextureTarget target) {
  switch (target) {
    case TextureTarget::buffer:
    case TextureTarget::tex_1d:
    case TextureTarget::array_1d: return 1;
    case TextureTarget::tex_3d:
    case TextureTarget::cube:
    case TextureTarget::cube_array: return 3;
    default: return 2;
  }
}

unsigned vertex_count(Primitive primitive) {
  switch (primitive) {
    case Primitive::points: return 1;
    case Primitive::lines:
    case Primitive::line_strip: return 2;
    case Primitive::lines_adjacency: return 4;
    case Primitive::triangles_adjacency: return 6;
    default: return 3;
  }
}

unsigned coordinate_count(const Image& image) {
  return image.target == TextureTarget::cube_array ? 3 : coordinate_count(image.target);
}

bool has_vertices(Stage stage, File file, Semantic semantic) {
  if (is_per_patch(semantic)) return false;
  return stage == Stage::tess_control ||
         (file == File::input && (stage == Stage::tess_eval || stage == Stage::geometry));
}

}  // namespace lp::tgsi

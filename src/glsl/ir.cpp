#include "glsl/ir.h"

namespace lp::glsl {

bool has_vertices(Stage stage, Mode mode, const Qualifiers& qualifiers) {
  if (qualifiers.patch) return false;
  if (mode == Mode::shader_out) return stage == Stage::tess_control;
  return mode == Mode::shader_in && stage > Stage::vertex && stage < Stage::fragment;
}

void attach_block(Variable& instance, const Type* block, Arena& arena) {
  instance.block = block;
  instance.member_max_index = arena.raw_array<int32_t>(block->fields.size());
  for (int32_t& index : instance.member_max_index) index = -1;
}

const OpInfo& info(Op op) {
  static constexpr OpInfo table[] = {
#define LP_GLSL_OP(name, operands, shape, bases) {#name, operands, OpShape::shape, bases},
#include "glsl/operations.def"
#undef LP_GLSL_OP
  };
  return table[static_cast<unsigned>(op)];
}

bool OpInfo::takes(BaseType base) const {
  return base <= BaseType::boolean && bases.find("fdiullb"[static_cast<unsigned>(base)]) != std::string_view::npos;
}

std::string_view name_of(IntrinsicOp op) {
  static constexpr std::string_view names[] = {
#define LP_GLSL_INTRINSIC(name) #name,
#include "glsl/intrinsics.def"
#undef LP_GLSL_INTRINSIC
  };
  return names[static_cast<unsigned>(op)];
}

unsigned vertex_count(Primitive primitive) {
  switch (primitive) {
    case Primitive::points: return 1;
    case Primitive::lines: return 2;
    case Primitive::triangles: return 3;
    case Primitive::lines_adjacency: return 4;
    case Primitive::triangles_adjacency: return 6;
    default: return 0;
  }
}

Function* Shader::main() const {
  for (Function* function : functions) {
    if (function->defined && function->name == "main") return function;
  }
  return nullptr;
}

}  // namespace lp::glsl

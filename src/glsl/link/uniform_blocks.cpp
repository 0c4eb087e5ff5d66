// Lists the active uniform blocks and their members, and tells each stage which buffers it reads.

#include <unordered_map>

#include "glsl/link/leaves.h"
#include "glsl/link/linker.h"

namespace lp::glsl {
namespace {

/// How many blocks a declaration stands for.
uint32_t block_count(const Variable& variable) {
  return is_instance(variable) && variable.type->is_array() ? variable.type->length : 1;
}

Uniform describe_member(Leaf&& leaf, uint32_t block) {
  Uniform uniform{std::move(leaf.resource)};
  const BufferLayout& element = uniform.array_size > 0 ? leaf.layout->parts[0] : *leaf.layout;
  uniform.block = static_cast<int32_t>(block);
  uniform.offset = static_cast<int32_t>(leaf.offset);
  uniform.array_stride = uniform.array_size > 0 ? static_cast<int32_t>(leaf.layout->stride) : 0;
  uniform.matrix_stride = static_cast<int32_t>(element.stride);
  uniform.row_major = element.row_major;
  return uniform;
}

class BlockAssigner {
 public:
  explicit BlockAssigner(Linker& linker) : linker_(linker), program_(linker.program) {}

  void run() {
    size_t combined = 0;
    for (LinkedStage* stage : linker_.stages) {
      for (Variable* variable : stage->shader.globals) {
        if (variable->mode == Mode::uniform && variable->block && !linker_.failed) place(*stage, *variable);
      }
      if (stage->blocks.size() > link_limits.stage_uniform_blocks) {
        linker_.error("the {} shader uses {} uniform blocks, but the limit is {}", stage_name(stage->shader.stage),
                      stage->blocks.size(), link_limits.stage_uniform_blocks);
      }
      combined += stage->blocks.size();
    }
    if (!linker_.failed && combined > link_limits.combined_uniform_blocks) {
      linker_.error("the stages use {} uniform blocks between them, but the limit is {}", combined,
                    link_limits.combined_uniform_blocks);
    }
    for (const BufferBlock& block : program_.blocks) {
      for (uint32_t i = 0; i < block.member_count; ++i)
        program_.uniforms[block.first_member + i].stages |= block.stages;
    }
  }

 private:
  struct Declaration {
    const BufferLayout* layout = nullptr;
    uint32_t first_block = 0;
    const LinkedStage* last_user = nullptr;
    int32_t slot = -1;  ///< In `last_user`.
  };

  void place(LinkedStage& stage, Variable& variable) {
    // Applications may rely on the layout of a block that is not `packed`, so it is active even if nothing reads it.
    if (!variable.read && variable.qualifiers.packing == Packing::packed) return;
    Declaration& declaration = declarations_[variable.block->name];
    if (!declaration.layout) declare(declaration, variable);
    if (linker_.failed || !variable.read) return;

    if (declaration.last_user != &stage) {
      declaration.last_user = &stage;
      declaration.slot = static_cast<int32_t>(stage.blocks.size());
      for (uint32_t i = 0; i < block_count(variable); ++i) {
        stage.blocks.push_back(declaration.first_block + i);
        program_.blocks[declaration.first_block + i].stages.set(stage.shader.stage);
      }
    }
    variable.slot = declaration.slot;
    variable.layout = is_instance(variable) ? declaration.layout
                                            : &declaration.layout->parts[static_cast<size_t>(variable.block_member)];
  }

  void declare(Declaration& declaration, const Variable& variable) {
    const Type* type = variable.block;
    // The first test keeps the layout's arithmetic from overflowing.
    if (type->components <= link_limits.uniform_block_bytes / 4)
      declaration.layout = buffer_layout(type, Packing::std140, program_.arena);
    if (!declaration.layout || declaration.layout->size > link_limits.uniform_block_bytes) {
      return linker_.error("uniform block '{}' is larger than the limit of {} bytes", type->name,
                           link_limits.uniform_block_bytes);
    }
    if (block_count(variable) > link_limits.combined_uniform_blocks) {
      return linker_.error("the array of uniform block '{}' is longer than the limit of {}", type->name,
                           link_limits.combined_uniform_blocks);
    }

    declaration.first_block = static_cast<uint32_t>(program_.blocks.size());
    BufferBlock block{.size = declaration.layout->size,
                      .first_member = static_cast<uint32_t>(program_.uniforms.size())};
    for_each_leaf(is_instance(variable) ? std::string(type->name) : "", type, declaration.layout, [&](Leaf&& leaf) {
      program_.uniforms.push_back(describe_member(std::move(leaf), declaration.first_block));
      ++block.member_count;
    });
    const bool is_array = is_instance(variable) && variable.type->is_array();
    for (uint32_t i = 0; i < block_count(variable); ++i) {
      block.name = is_array ? fmt::format("{}[{}]", type->name, i) : std::string(type->name);
      if (variable.qualifiers.binding >= 0) block.binding = static_cast<uint32_t>(variable.qualifiers.binding) + i;
      program_.blocks.push_back(block);
    }
  }

  Linker& linker_;
  Program& program_;
  std::unordered_map<std::string_view, Declaration> declarations_;
};

}  // namespace

void assign_uniform_blocks(Linker& linker) { BlockAssigner(linker).run(); }

}  // namespace lp::glsl

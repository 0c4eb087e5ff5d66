// Lists the active uniform and storage blocks and their members, and tells each stage which buffers it uses.

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "glsl/link/leaves.h"
#include "glsl/link/linker.h"
#include "glsl/visit.h"

namespace lp::glsl {
namespace {

/// Where uniform blocks and storage blocks differ.
struct BlockKind {
  Mode mode;
  const char* name;
  const char* plural;
  std::vector<BufferBlock> Program::*blocks;
  std::vector<Uniform> Program::*members;
  std::vector<uint32_t> LinkedStage::*slots;
  uint32_t stage_limit;
  uint32_t combined_limit;
  uint32_t byte_limit;
  int32_t Limits::*bindings;
};

constexpr BlockKind block_kinds[] = {
    {Mode::uniform, "uniform block", "uniform blocks", &Program::blocks, &Program::uniforms, &LinkedStage::blocks,
     link_limits.stage_uniform_blocks, link_limits.combined_uniform_blocks, link_limits.uniform_block_bytes,
     &Limits::max_uniform_buffer_bindings},
    {Mode::buffer, "storage block", "storage blocks", &Program::storage_blocks, &Program::buffer_variables,
     &LinkedStage::storage_blocks, link_limits.stage_storage_blocks, link_limits.combined_storage_blocks,
     link_limits.storage_block_bytes, &Limits::max_shader_storage_buffer_bindings},
};

/// How many blocks a declaration stands for.
uint32_t block_count(const Variable& variable) { return is_instance(variable) ? variable.type->flat_length() : 1; }

constexpr uint64_t max_listed_members = 1 << 18;

/// A storage block lists only the first element of such a member: OpenGL 4.6, 7.3.1.1.
bool is_array_of_aggregates(const Type* type) { return type->is_array() && !type->element->is_basic(); }

/// How many resources a type gives, up to just past the limit.
uint64_t listed_count(const Type* type, bool is_storage_block = false) {
  if (is_array_of_aggregates(type)) return std::min(type->length * listed_count(type->element), max_listed_members + 1);
  uint64_t count = type->fields.empty() ? 1 : 0;
  for (const Field& field : type->fields) {
    if (count > max_listed_members) break;
    count += listed_count(is_storage_block && is_array_of_aggregates(field.type) ? field.type->element : field.type);
  }
  return count;
}

/// As in "Block[1][2]", for an element that is counted through all levels.
std::string element_name(const Variable& variable, uint32_t index) {
  std::string name(variable.block->name);
  if (name.empty() || !is_instance(variable)) return name;
  for (const Type* type = variable.type; type->is_array(); type = type->element) {
    name += fmt::format("[{}]", index / type->element->flat_length() % type->length);
  }
  return name;
}

/// Whether the subscripts of `place` can lead to an element, which is counted through all levels.
bool may_select(const Expr* place, uint32_t element) {
  for (; const auto* subscript = place->as<Index>(); place = subscript->base()) {
    const uint32_t length = subscript->base()->type->length;
    const auto* fixed = subscript->index()->as<Constant>();
    if (fixed && fixed->values[0].u != element % length) return false;
    element /= length;
  }
  return true;
}

class BlockAssigner {
 public:
  BlockAssigner(Linker& linker, const BlockKind& kind)
      : linker_(linker), kind_(kind), blocks_(linker.program.*kind.blocks), members_(linker.program.*kind.members) {}

  void run() {
    Tally tally(linker_, kind_.plural, kind_.combined_limit);
    for (LinkedStage* stage : linker_.stages) {
      for (Variable* variable : stage->shader.globals) {
        if (variable->mode == kind_.mode && variable->block && !linker_.failed) place(*stage, *variable);
      }
      tally.add(stage->shader.stage, (stage->*kind_.slots).size(), kind_.stage_limit);
      if (!linker_.failed) mark_used_blocks(*stage);
    }
  }

 private:
  struct Declaration {
    const BufferLayout* layout = nullptr;
    uint32_t first_block = 0;
    std::vector<size_t> first_members;  ///< Where each field starts in `members_`, and where the last ends.
    const LinkedStage* last_user = nullptr;
    int32_t slot = -1;  ///< In `last_user`.
  };

  void place(LinkedStage& stage, Variable& variable) {
    // Applications may rely on the layout of a block that is not `packed`, so it is active even if nothing uses it.
    if (!is_used(variable) && variable.qualifiers.packing == Packing::packed) return;
    Declaration& declaration = declarations_[identity_of(stage.shader.stage, variable)];
    if (!declaration.layout) declare(declaration, variable);
    if (linker_.failed || !is_used(variable)) return;

    if (declaration.last_user != &stage) {
      declaration.last_user = &stage;
      declaration.slot = static_cast<int32_t>((stage.*kind_.slots).size());
      for (uint32_t i = 0; i < block_count(variable); ++i) (stage.*kind_.slots).push_back(declaration.first_block + i);
    }
    const std::vector<size_t>& first = declaration.first_members;
    const auto field = static_cast<size_t>(variable.block_member);
    const auto [begin, end] =
        is_instance(variable) ? std::pair(first.front(), first.back()) : std::pair(first[field], first[field + 1]);
    for (size_t member = begin; member < end; ++member) members_[member].stages.set(stage.shader.stage);
    variable.slot = declaration.slot;
    variable.layout = is_instance(variable) ? declaration.layout
                                            : &declaration.layout->parts[static_cast<size_t>(variable.block_member)];
  }

  /// A stage has a buffer for each element of an array of blocks, but refers only to those that its code can reach.
  void mark_used_blocks(const LinkedStage& stage) {
    const Shader& shader = stage.shader;
    const auto is_placed = [&](const Variable* variable) {
      return variable && variable->mode == kind_.mode && variable->block && variable->slot >= 0;
    };
    const auto mark = [&](const Variable& variable, uint32_t element) {
      blocks_[(stage.*kind_.slots)[static_cast<uint32_t>(variable.slot) + element]].stages.set(shader.stage);
    };
    bool has_arrays = false;
    for (const Variable* variable : shader.globals) {
      if (!is_placed(variable)) continue;
      has_arrays |= block_count(*variable) > 1;
      if (block_count(*variable) == 1) mark(*variable, 0);
    }
    if (!has_arrays) return;
    const auto mark_elements = [&](Expr*& expr) {
      const Variable* array = expr->type->is_block() ? root_variable(expr) : nullptr;
      if (!is_placed(array)) return;
      for (uint32_t element = 0; element < block_count(*array); ++element) {
        if (may_select(expr, element)) mark(*array, element);
      }
    };
    for_each_expr(shader.global_initializers, mark_elements);
    for (const Function* function : shader.functions) for_each_expr(function->body, mark_elements);
  }

  void declare(Declaration& declaration, const Variable& variable) {
    const Type* type = variable.block;
    const uint32_t count = block_count(variable);
    const int32_t binding = variable.qualifiers.binding;
    const uint64_t member_count = listed_count(type, kind_.mode == Mode::buffer);
    if (member_count > max_listed_members) {
      return linker_.error("{} '{}' has more than {} members to list", kind_.name, type->name, max_listed_members);
    }
    declaration.layout = buffer_layout(type, packing_of(variable), linker_.program.arena);
    if (declaration.layout->size > kind_.byte_limit) {
      return linker_.error("{} '{}' is larger than the limit of {} bytes", kind_.name, type->name, kind_.byte_limit);
    }
    if (count > kind_.combined_limit) {
      return linker_.error("the array of {} '{}' is longer than the limit of {}", kind_.name, type->name,
                           kind_.combined_limit);
    }
    if (int64_t{binding} + count > linker_.support.limits.*kind_.bindings) {
      return linker_.error("{} '{}' goes beyond the last binding", kind_.name, type->name);
    }

    members_.reserve(std::bit_ceil(members_.size() + member_count));
    declaration.first_block = static_cast<uint32_t>(blocks_.size());
    BufferBlock block{.size = align_up(declaration.layout->size, 16),
                      .first_member = static_cast<uint32_t>(members_.size())};
    for (size_t i = 0; const Field& field : type->fields) {
      declaration.first_members.push_back(members_.size());
      const bool has_prefix = is_instance(variable) && !type->name.empty();
      list_member(has_prefix ? fmt::format("{}.{}", type->name, field.name) : std::string(field.name), field.type,
                  declaration.layout->parts[i++]);
    }
    declaration.first_members.push_back(members_.size());
    block.member_count = static_cast<uint32_t>(members_.size()) - block.first_member;
    for (uint32_t i = 0; i < count; ++i) {
      block.name = element_name(variable, i);
      if (binding >= 0) block.binding = static_cast<uint32_t>(binding) + i;
      blocks_.push_back(block);
    }
  }

  void list_member(std::string name, const Type* type, const BufferLayout& layout) {
    const bool is_top_level = kind_.mode == Mode::buffer && is_array_of_aggregates(type);
    if (is_top_level && !name.empty()) name += "[0]";
    const auto describe = [&](Leaf&& leaf) {
      Uniform& member = members_.emplace_back(Uniform{std::move(leaf.resource)});
      const BufferLayout& element = leaf.type->is_array() ? leaf.layout->parts[0] : *leaf.layout;
      member.is_open_array = leaf.type->is_unsized();
      if (member.is_open_array) member.array_size = 1;
      member.block = static_cast<int32_t>(blocks_.size());
      member.offset = static_cast<int32_t>(layout.offset + leaf.offset);
      member.array_stride = leaf.type->is_array() ? static_cast<int32_t>(leaf.layout->stride) : 0;
      member.matrix_stride = static_cast<int32_t>(element.stride);
      member.row_major = element.row_major;
      if (!is_top_level) return;
      member.top_level_size = type->length;
      member.top_level_stride = layout.stride;
    };
    for_each_leaf(std::move(name), is_top_level ? type->element : type, is_top_level ? layout.parts.data() : &layout,
                  describe);
  }

  Linker& linker_;
  const BlockKind& kind_;
  std::vector<BufferBlock>& blocks_;
  std::vector<Uniform>& members_;
  std::unordered_map<std::string, Declaration> declarations_;
};

}  // namespace

void assign_blocks(Linker& linker) {
  for (const BlockKind& kind : block_kinds) BlockAssigner(linker, kind).run();
}

}  // namespace lp::glsl

#include "gallium/tgsi/builder.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "gallium/tgsi/dead_code.h"
#include "gallium/tgsi/validate.h"
#include "util/hash.h"

namespace lp::tgsi {
namespace {

uint32_t find_or_add(std::vector<Varying>& varyings, const Varying& wanted) {
  for (uint32_t i = 0; i < varyings.size(); ++i) {
    if (varyings[i].semantic == wanted.semantic && varyings[i].index == wanted.index) return i;
  }
  varyings.push_back(wanted);
  return uint32_t(varyings.size() - 1);
}

}  // namespace

size_t Builder::ImmediateHash::operator()(const Immediate& bits) const { return hash_bytes(&bits, sizeof bits); }

Src Builder::input(Semantic semantic, unsigned index, Interpolation interpolation, Location location) {
  const Varying varying{semantic, uint8_t(index), interpolation, location};
  return {{.file = File::input, .index = find_or_add(shader_.inputs, varying)}};
}

Dst Builder::output(Semantic semantic, unsigned index) {
  return {{.file = File::output, .index = find_or_add(shader_.outputs, {semantic, uint8_t(index)})}};
}

Src Builder::constant(unsigned slot) {
  shader_.constant_count = std::max(shader_.constant_count, slot + 1);
  return {{.file = File::constant, .index = slot}};
}

void Builder::declare_buffer(unsigned buffer, uint32_t size) {
  shader_.buffer_sizes[buffer] = std::max(shader_.buffer_sizes[buffer], size);
}

Src Builder::sampler(unsigned unit, Sampler declaration) {
  if (shader_.samplers.size() <= unit) shader_.samplers.resize(unit + 1);
  shader_.samplers[unit] = declaration;
  return {{.file = File::sampler, .index = unit}};
}

Src Builder::storage_buffer(unsigned slot, StorageBuffer declaration) {
  if (shader_.storage_buffers.size() <= slot) shader_.storage_buffers.resize(slot + 1);
  shader_.storage_buffers[slot].coherent |= declaration.coherent;
  return {{.file = File::storage, .index = slot}};
}

Src Builder::image(unsigned slot, Image declaration) {
  if (shader_.images.size() <= slot) shader_.images.resize(slot + 1);
  shader_.images[slot] = declaration;
  return {{.file = File::image, .index = slot}};
}

Dst Builder::temp(unsigned count) {
  shader_.temp_count += count;
  return {{.file = File::temp, .index = shader_.temp_count - count}};
}

Src Builder::immediate(const Immediate& bits) {
  const auto [entry, is_new] = immediate_indices_.try_emplace(bits, shader_.immediates.size());
  if (is_new) shader_.immediates.push_back(bits);
  return {{.file = File::immediate, .index = entry->second}};
}

Src Builder::imm(float x, float y, float z, float w) {
  return immediate(std::bit_cast<Immediate>(std::array{x, y, z, w}));
}

Src Builder::immediates(std::span<const Immediate> table) {
  const auto first = uint32_t(shader_.immediates.size());
  shader_.immediates.insert(shader_.immediates.end(), table.begin(), table.end());
  return {{.file = File::immediate, .index = first}};
}

uint16_t Builder::array(const Register& first, unsigned count) {
  if (first.file == File::constant) constant(first.index + count - 1);
  const Array array{first.file, first.index, count};
  const auto number = uint16_t(std::ranges::find(shader_.arrays, array) - shader_.arrays.begin());
  if (number == shader_.arrays.size()) shader_.arrays.push_back(array);
  return number;
}

Register Builder::indirect(Register base, uint16_t array, const Src& offset) {
  base.array = array;
  base.address = address(offset);
  return base;
}

Address Builder::address(const Src& offset) {
  const Src held = offset.reg.file == File::temp && !offset.reg.address ? offset : op(Op::mov, offset);
  return {held.reg.index, held.swizzle[0]};
}

void Builder::emit(Op op, const Dst& dst, std::span<const Src> sources) {
  Instruction instruction{.op = op, .dst = dst, .origin = origin_};
  std::ranges::copy(sources, instruction.src.begin());
  shader_.instructions.push_back(instruction);
}

Src Builder::op(Op op, const Src& a, const Src& b, const Src& c) {
  const Dst result = temp();
  emit(op, result, {a, b, c});
  return result.src();
}

Src Builder::texture(Op op, const TextureOperands& operands) {
  const auto& [sampler, coordinates, reference, offset, level, gradient_y] = operands;
  const Dst result = temp();
  emit(op, result, {sampler, coordinates, reference, offset, level, gradient_y});
  return result.src();
}

Src Builder::saturate(const Src& value) {
  const Dst result = temp();
  mov(result.saturated(), value);
  return result.src();
}

Src Builder::merge(const Src& under, const Src& over, ComponentMask mask) {
  if (mask == 0) return under;
  if (mask == mask_xyzw) return over;
  const Dst result = temp();
  mov(result.masked(mask_xyzw & ~mask), under);
  mov(result.masked(mask), over);
  return result.src();
}

Src Builder::transform(std::span<const Src> columns, const Src& vector) {
  // From the last column down: a position's w is usually 1, and its product then folds away.
  auto column = unsigned(columns.size() - 1);
  Src sum = mul(columns[column], vector.splat(column));
  while (column-- > 0) sum = mad(columns[column], vector.splat(column), sum);
  return sum;
}

Shader Builder::finish() {
  remove_dead_code(shader_);
  assert(validate(shader_).empty());
  return std::move(shader_);
}

}  // namespace lp::tgsi

#include "mesa/state_tracker/lower/stored.h"

#include <algorithm>

#include "gallium/tgsi/validate.h"
#include "glsl/store/reflect.h"
#include "glsl/store/serialize.h"
#include "util/bytes.h"
#include "util/disk_cache.h"

namespace lp::gl {
namespace {

using glsl::has_fields;
using namespace tgsi;

static_assert(has_fields<Shader, 13> && has_fields<Properties, 20> && has_fields<Instruction, 4> &&
                  has_fields<Dst, 3> && has_fields<Src, 4> && has_fields<Register, 6> && has_fields<Sampler, 3> &&
                  has_fields<Array, 3> && has_fields<LowerOptions, 2>,
              "a new field must be stored, come from lower_interface, or be part of the key");
static_assert(glsl::enumerator_count<File>() <= 16, "a file takes four bits");

/// Of registers in a file, and of instructions. It is above what lowering allows, and bounds the reader's memory.
constexpr uint32_t max_items = 1 << 20;
/// Of IFs and LOOPs, on which drivers recurse.
constexpr int max_depth = 512;

template <typename Enum>
Enum read_enum(ByteReader& in) {
  return static_cast<Enum>(in.number_below(glsl::enumerator_count<Enum>()));
}
uint32_t read_index(ByteReader& in) { return static_cast<uint32_t>(in.number_below(max_items)); }
bool read_flag(ByteReader& in) { return in.number_below(2) != 0; }

template <typename T>
void write_list(ByteWriter& out, const std::vector<T>& items, auto write_item) {
  out.number(items.size());
  for (const T& item : items) write_item(item);
}

template <typename T>
std::vector<T> read_list(ByteReader& in, size_t most, auto read_item) {
  const size_t count = in.number_below(std::min(most, in.rest().size()) + 1);
  std::vector<T> items;
  items.reserve(count);
  while (items.size() < count) read_item(items.emplace_back());
  return items;
}

void write_address(ByteWriter& out, Address address) {
  out.number(address ? 1 + 4 * address.temp + address.component : 0);
}

Address read_address(ByteReader& in) {
  const auto code = static_cast<uint32_t>(in.number_below(uint64_t{4} * max_items));
  return code == 0 ? Address{} : Address{(code - 1) / 4, (code - 1) % 4};
}

/// The index, the file, and a bit that says whether the rarer fields follow.
void write_register(ByteWriter& out, const Register& reg) {
  const bool is_plain = reg == Register{.file = reg.file, .index = reg.index};
  out.number(uint64_t{reg.index} << 5 | static_cast<unsigned>(reg.file) << 1 | (is_plain ? 0 : 1));
  if (is_plain) return;
  out.number(reg.vertex);
  out.number(reg.array);
  write_address(out, reg.address);
  write_address(out, reg.vertex_address);
}

void read_register(ByteReader& in, Register& reg) {
  const uint64_t code = in.number_below(uint64_t{max_items} << 5);
  reg.index = static_cast<uint32_t>(code >> 5);
  reg.file = static_cast<File>(code >> 1 & 15);
  if ((code & 1) == 0) return;
  reg.vertex = static_cast<uint8_t>(in.number());
  reg.array = static_cast<uint16_t>(in.number());
  reg.address = read_address(in);
  reg.vertex_address = read_address(in);
}

void write_instruction(ByteWriter& out, const Instruction& instruction) {
  const OpInfo& info = op_info(instruction.op);
  out.number(static_cast<unsigned>(instruction.op));
  if (info.has_result()) {
    write_register(out, instruction.dst.reg);
    out.number(instruction.dst.mask | (instruction.dst.saturate ? 16 : 0));
  }
  for (unsigned i = 0, count = info.source_count(); i < count; ++i) {
    const Src& source = instruction.src[i];
    const auto [x, y, z, w] = source.swizzle;
    write_register(out, source.reg);
    out.number(x | y << 2 | z << 4 | w << 6 | (source.absolute ? 256 : 0) | (source.negate ? 512 : 0));
  }
}

void read_instruction(ByteReader& in, Instruction& instruction) {
  instruction.op = static_cast<Op>(in.number_below(static_cast<unsigned>(Op::count)));
  const OpInfo& info = op_info(instruction.op);
  if (info.has_result()) {
    read_register(in, instruction.dst.reg);
    const uint64_t code = in.number();
    instruction.dst.mask = code & mask_xyzw;
    instruction.dst.saturate = (code & 16) != 0;
  }
  for (unsigned i = 0, count = info.source_count(); i < count; ++i) {
    Src& source = instruction.src[i];
    read_register(in, source.reg);
    const uint64_t code = in.number();
    for (unsigned component = 0; component < 4; ++component) source.swizzle[component] = code >> 2 * component & 3;
    source.absolute = (code & 256) != 0;
    source.negate = (code & 512) != 0;
  }
}

void write_varyings(ByteWriter& out, const std::vector<Varying>& varyings) {
  write_list(out, varyings, [&](const Varying& varying) {
    out.number(static_cast<unsigned>(varying.semantic));
    out.number(varying.index);
  });
}

/// Each is one of `declared`, and none comes twice.
std::vector<Varying> read_varyings(ByteReader& in, std::vector<Varying> declared) {
  return read_list<Varying>(in, declared.size(), [&](Varying& varying) {
    const auto semantic = read_enum<Semantic>(in);
    const uint64_t index = in.number();
    const auto found = std::ranges::find_if(
        declared, [&](const Varying& known) { return known.semantic == semantic && known.index == index; });
    require(found != declared.end(), "the stage has no such varying");
    varying = *found;
    declared.erase(found);
  });
}

bool nests_too_deep(const Shader& shader) {
  int depth = 0;
  for (const Instruction& instruction : shader.instructions) {
    const Op op = instruction.op;
    depth += (op == Op::begin_if || op == Op::begin_loop) - (op == Op::end_if || op == Op::end_loop);
    if (depth > max_depth) return true;
  }
  return false;
}

/// `shader` comes with the interface of `stage`, which the bytes can only narrow.
void read_shader(ByteReader& in, const glsl::LinkedStage& stage, Shader& shader) {
  if (!read_flag(in)) shader.properties.clip_distances = 0;
  if (!read_flag(in)) shader.properties.cull_distances = 0;
  shader.properties.color0_writes_all = read_flag(in);
  shader.inputs = read_varyings(in, shader.inputs);
  shader.outputs = read_varyings(in, shader.outputs);
  shader.samplers = read_list<Sampler>(in, stage.samplers.size(), [&](Sampler& sampler) {
    sampler = {read_enum<TextureTarget>(in), read_enum<ReturnType>(in), read_flag(in)};
  });
  shader.immediates = read_list<Immediate>(in, max_items, [&](Immediate& immediate) {
    for (uint32_t& bits : immediate) bits = static_cast<uint32_t>(in.number());
  });
  shader.arrays = read_list<Array>(in, max_items, [&](Array& array) {
    array = {read_enum<File>(in), read_index(in), read_index(in)};
  });
  shader.temp_count = read_index(in);
  shader.constant_count = read_index(in);
  shader.instructions = read_list<Instruction>(in, max_items, [&](Instruction& next) { read_instruction(in, next); });
  require(in.rest().empty() && !nests_too_deep(shader) && validate(shader).empty(), "the TGSI is not valid");
}

}  // namespace

std::string serialize_lowered(const Shader& shader) {
  ByteWriter out;
  out.number(shader.properties.clip_distances != 0);
  out.number(shader.properties.cull_distances != 0);
  out.number(shader.properties.color0_writes_all);
  write_varyings(out, shader.inputs);
  write_varyings(out, shader.outputs);
  write_list(out, shader.samplers, [&](const Sampler& sampler) {
    out.number(static_cast<unsigned>(sampler.target));
    out.number(static_cast<unsigned>(sampler.type));
    out.number(sampler.shadow);
  });
  write_list(out, shader.immediates, [&](const Immediate& immediate) {
    for (const uint32_t bits : immediate) out.number(bits);
  });
  write_list(out, shader.arrays, [&](const Array& array) {
    out.number(static_cast<unsigned>(array.file));
    out.number(array.first);
    out.number(array.count);
  });
  out.number(shader.temp_count);
  out.number(shader.constant_count);
  write_list(out, shader.instructions, [&](const Instruction& instruction) { write_instruction(out, instruction); });
  return out.take();
}

std::optional<Shader> deserialize_lowered(std::string_view bytes, const glsl::LinkedStage& stage,
                                          LowerOptions options) try {
  ByteReader in(bytes);
  Shader shader = lower_interface(stage, options);
  read_shader(in, stage, shader);
  return shader;
} catch (const Malformed&) {
  return std::nullopt;
}

std::optional<Shader> lower_with_cache(const DiskCache& cache, std::string_view ir, const glsl::LinkedStage& stage,
                                       LowerOptions options, std::string& error) {
  ByteWriter key;
  key.text("lowered stage");
  key.word(glsl::compiler_id);
  key.word(lowering_id);
  key.number(static_cast<unsigned>(stage.shader.stage));
  key.number(options.edge_flags);
  key.raw(ir);
  if (const std::optional<std::string> bytes = cache.find(key.bytes())) {
    if (std::optional<Shader> known = deserialize_lowered(*bytes, stage, options)) return known;
  }
  std::optional<Shader> lowered = lower_to_tgsi(stage, options, error);
  if (lowered) cache.store(key.bytes(), serialize_lowered(*lowered));
  return lowered;
}

}  // namespace lp::gl

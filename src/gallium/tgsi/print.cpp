#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "gallium/tgsi/spelling.h"
#include "gallium/tgsi/text.h"
#include "util/bits.h"

namespace lp::tgsi {
namespace {

template <typename T>
std::string spell(T value) {
  if constexpr (Spelled<T>) {
    return std::string(spellings(value)[static_cast<unsigned>(value)]);
  } else {
    return std::to_string(value);
  }
}

/// Bits that are no ordinary float are most likely an integer.
std::string spell_bits(uint32_t bits) {
  const auto real = std::bit_cast<float>(bits);
  return bits == 0 || std::isnormal(real) ? fmt::format("{}", real) : fmt::format("{}u", bits);
}

std::string spell(Address address) {
  return address ? fmt::format("+TEMP[{}].{}", uint32_t{address.temp}, component_letters[address.component]) : "";
}

std::string spell(const Register& reg) {
  if (reg.file == File::none) return spell(reg.file);
  if (reg.file == File::system_value) return fmt::format("SV[{}]", spell(SystemValue(reg.index)));
  const std::string array = reg.address ? fmt::format(" in {}", reg.array) : "";
  std::string text = fmt::format("{}[{}{}{}]", spell(reg.file), reg.index, spell(reg.address), array);
  if (reg.vertex != 0 || reg.vertex_address) text += fmt::format("[{}{}]", reg.vertex, spell(reg.vertex_address));
  return text;
}

std::string spell(const Src& source) {
  std::string text = spell(source.reg);
  if (source.swizzle != Src{}.swizzle) {
    text += '.';
    for (const unsigned component : source.swizzle) text += component_letters[component];
  }
  return fmt::format("{0}{1}{2}{1}", source.negate ? "-" : "", source.absolute ? "|" : "", text);
}

std::string spell(const Dst& dst) {
  std::string text = spell(dst.reg);
  if (dst.mask != mask_xyzw) {
    text += '.';
    for (const unsigned component : SetBits(dst.mask)) text += component_letters[component];
  }
  return text;
}

std::string spell(const Instruction& instruction) {
  const OpInfo& info = op_info(instruction.op);
  std::string text = info.mnemonic;
  if (instruction.dst.saturate) text += saturate_suffix;
  if (info.has_result()) text += " " + spell(instruction.dst);
  unsigned count = max_sources;
  while (count > 0 && !instruction.src[count - 1]) --count;
  for (unsigned i = 0; i < count; ++i) text += (i > 0 || info.has_result() ? ", " : " ") + spell(instruction.src[i]);
  return text;
}

std::string spell_varyings(File file, const std::vector<Varying>& varyings) {
  std::string text;
  for (size_t i = 0; const Varying& varying : varyings) {
    text += fmt::format("DCL {}[{}] {} {}", spell(file), i++, spell(varying.semantic), varying.index);
    if (varying != Varying{varying.semantic, varying.index}) {
      text += fmt::format(" {} {}", spell(varying.interpolation), spell(varying.location));
    }
    text += '\n';
  }
  return text;
}

std::string spell_declarations(const Shader& shader) {
  std::string text = fmt::format("SHADER {}\n", spell(shader.stage));
  for_each_property([&](std::string_view name, auto field) {
    if (shader.properties.*field == Properties{}.*field) return;
    text += fmt::format("PROPERTY {} {}\n", name, spell(shader.properties.*field));
  });
  text += spell_varyings(File::input, shader.inputs) + spell_varyings(File::output, shader.outputs);
  for (size_t i = 0; const Sampler& sampler : shader.samplers) {
    text += fmt::format("DCL SAMP[{}] {} {}{}\n", i++, spell(sampler.target), spell(sampler.type),
                        sampler.shadow ? " shadow" : "");
  }
  for (size_t i = 0; const StorageBuffer& buffer : shader.storage_buffers) {
    text += fmt::format("DCL BUF[{}]{}\n", i++, buffer.coherent ? " coherent" : "");
  }
  for (size_t i = 0; const Image& image : shader.images) {
    text += fmt::format("DCL IMG[{}] {} {} {}\n", i++, spell(image.target), spell(image.type), spell(image.format));
  }
  for (size_t i = 0; const auto& [x, y, z, w] : shader.immediates) {
    text += fmt::format("DCL IMM[{}] {} {} {} {}\n", i++, spell_bits(x), spell_bits(y), spell_bits(z), spell_bits(w));
  }
  if (shader.constant_count != 0) text += fmt::format("DCL CONST[{}]\n", shader.constant_count - 1);
  if (shader.temp_count != 0) text += fmt::format("DCL TEMP[{}]\n", shader.temp_count - 1);
  for (unsigned i = 0; i < max_constant_buffers; ++i) {
    if (shader.buffer_sizes[i] != 0) text += fmt::format("BUFFER {} {}\n", i, shader.buffer_sizes[i]);
  }
  for (const Array& array : shader.arrays) {
    text += fmt::format("ARRAY {}[{}] {}\n", spell(array.file), array.first, array.count);
  }
  return text;
}

}  // namespace

std::string print(const Shader& shader) {
  return print(shader, [](uint32_t) { return std::string(); });
}

std::string print(const Shader& shader, FunctionRef<std::string(uint32_t)> describe) {
  std::string text = spell_declarations(shader);
  std::string last_comment;
  size_t depth = 0;
  for (const Instruction& instruction : shader.instructions) {
    const Op op = instruction.op;
    if (depth > 0 && (op == Op::begin_else || op == Op::end_if || op == Op::end_loop)) --depth;
    std::string comment = instruction.origin != 0 ? describe(instruction.origin) : "";
    if (!comment.empty() && comment != last_comment) {
      text += fmt::format("{:{}}# {}\n", "", 2 * depth, comment);
      last_comment = std::move(comment);
    }
    text.append(2 * depth, ' ').append(spell(instruction)).push_back('\n');
    if (op == Op::begin_if || op == Op::begin_else || op == Op::begin_loop) ++depth;
  }
  return text;
}

}  // namespace lp::tgsi

#include "glsl/spirv/module.h"

#include <algorithm>
#include <cstring>

#include "glsl/bounds.h"
#include "glsl/spirv/read.h"

namespace lp::glsl::spirv {
namespace {

constexpr size_t header_words = 5;
/// More than there are kinds of them for one target.
constexpr size_t max_decorations = 32;

bool is_for_debuggers(Code code) {
  using enum spv::Op;
  constexpr Code codes[] = {
      OpNop,  OpSource,     OpSourceContinued, OpSourceExtension, OpString,         OpName,
      OpLine, OpMemberName, OpNoLine,          OpModuleProcessed, OpDecorateString, OpMemberDecorateString};
  return std::ranges::count(codes, code) != 0;
}

}  // namespace

bool is_module(std::string_view bytes) {
  return bytes.size() >= 4 * header_words && bytes.size() % 4 == 0 &&
         (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03"));
}

bool is_comparison(Code code) {
  using enum spv::Op;
  constexpr Code codes[] = {OpImageSampleDrefImplicitLod, OpImageSampleDrefExplicitLod,
                            OpImageSampleProjDrefImplicitLod, OpImageSampleProjDrefExplicitLod, OpImageDrefGather};
  return std::ranges::count(codes, code) != 0;
}

std::string_view Instruction::text(size_t position) const {
  const std::string_view bytes(reinterpret_cast<const char*>(from(position).data()), from(position).size_bytes());
  require(bytes.find('\0') != std::string_view::npos, "a string has no end");
  return bytes.substr(0, bytes.find('\0'));
}

Module::Module(std::string_view bytes) {
  require(is_module(bytes), "it does not start like SPIR-V");
  require(bytes.size() <= max_source_bytes, "it is too large");
  words_.resize(bytes.size() / 4);
  std::memcpy(words_.data(), bytes.data(), bytes.size());
  if (words_[0] != spv::MagicNumber) {
    for (uint32_t& word : words_) word = __builtin_bswap32(word);
  }
  require(words_[1] >> 16 == 1, "its version is not 1.x");
  for (auto rest = std::span(words_).subspan(header_words); !rest.empty();) {
    const size_t count = rest[0] >> spv::WordCountShift;
    require(count > 0 && count <= rest.size(), "an instruction has the wrong length");
    const Instruction instruction{static_cast<Code>(rest[0] & spv::OpCodeMask), rest.subspan(1, count - 1)};
    rest = rest.subspan(count);
    note_decorations(instruction);
    if (!is_for_debuggers(instruction.code)) instructions_.push_back(instruction);
  }
  note_comparisons();
}

void Module::note_comparisons() {
  using enum spv::Op;
  constexpr Code derivations[] = {OpAccessChain, OpInBoundsAccessChain, OpLoad, OpCopyObject, OpImage};
  std::unordered_map<Id, Id> variables;  // By what was derived from them.
  for (const Instruction& in : instructions_) {
    if (in.code == OpVariable && in[2] == static_cast<uint32_t>(spv::StorageClass::UniformConstant))
      variables[in[1]] = in[1];
    if (!is_lookup(in.code) && std::ranges::count(derivations, in.code) == 0) continue;
    const auto found = variables.find(in[2]);
    if (found == variables.end()) continue;
    const Id variable = found->second;
    if (is_lookup(in.code)) {
      compares_.try_emplace(variable, is_comparison(in.code));
    } else {
      variables[in[1]] = variable;
    }
  }
}

std::optional<bool> Module::compares(Id variable) const {
  const auto found = compares_.find(variable);
  return found == compares_.end() ? std::nullopt : std::optional(found->second);
}

void Module::decorate(Target target, Decoration decoration) {
  std::vector<Decoration>& list = decorations_[key(target)];
  if (std::ranges::count(list, decoration.kind, &Decoration::kind) == 0) list.push_back(decoration);
  require(list.size() <= max_decorations, "something has too many decorations");
}

void Module::note_decorations(const Instruction& in) {
  const auto at = [&](size_t position) {
    return Decoration{static_cast<spv::Decoration>(in[position]), position + 1 < in.size() ? in[position + 1] : 0};
  };
  if (in.code == Code::OpDecorate) decorate({in[0]}, at(1));
  if (in.code == Code::OpMemberDecorate) decorate({in[0], in[1]}, at(2));
  if (in.code != Code::OpGroupDecorate && in.code != Code::OpGroupMemberDecorate) return;
  const bool of_members = in.code == Code::OpGroupMemberDecorate;
  const std::vector<Decoration> group = decorations_[key({in[0]})];
  for (size_t i = 1; i < in.size(); i += of_members ? 2 : 1) {
    for (const Decoration decoration : group) decorate({in[i], of_members ? in[i + 1] : Target::whole}, decoration);
  }
}

std::optional<uint32_t> Module::find(Target target, spv::Decoration decoration) const {
  const auto list = decorations_.find(key(target));
  if (list == decorations_.end()) return std::nullopt;
  const auto found = std::ranges::find(list->second, decoration, &Decoration::kind);
  return found == list->second.end() ? std::nullopt : std::optional(found->value);
}

int32_t Module::number(Target target, spv::Decoration decoration) const {
  const std::optional<uint32_t> value = find(target, decoration);
  require(value.value_or(0) <= 1U << 30, "the number of a decoration is too high");
  return value ? static_cast<int32_t>(*value) : -1;
}

}  // namespace lp::glsl::spirv

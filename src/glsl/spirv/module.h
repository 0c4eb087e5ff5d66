#pragma once

// The words of a module, split into instructions, and what its decorations say.

#include <cstdint>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "util/bytes.h"

namespace lp::glsl::spirv {

using Id = uint32_t;
using Code = spv::Op;

struct Instruction {
  Code code;
  std::span<const uint32_t> operands;  ///< With the type and the result.

  uint32_t operator[](size_t position) const {
    require(position < operands.size(), "an operand is missing");
    return operands[position];
  }
  size_t size() const { return operands.size(); }
  std::span<const uint32_t> from(size_t position) const {
    require(position <= operands.size(), "an operand is missing");
    return operands.subspan(position);
  }
  std::string_view text(size_t position) const;
};

inline bool is_lookup(Code code) { return code >= Code::OpImageSampleImplicitLod && code <= Code::OpImageDrefGather; }
/// Whether a lookup has a depth to compare with.
bool is_comparison(Code code);

/// A decoration is of an id, or of one member of the structure that has the id.
struct Target {
  static constexpr uint32_t whole = UINT32_MAX;
  Id id;
  uint32_t member = whole;
};

/// Reading one throws Malformed.
class Module {
 public:
  explicit Module(std::string_view bytes);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// Without those that only serve debuggers.
  std::span<const Instruction> instructions() const { return instructions_; }
  /// Counted in words from the start.
  size_t position_of(const Instruction& instruction) const { return instruction.operands.data() - words_.data() - 1; }

  /// The first operand of a decoration, or 0 if it has none.
  std::optional<uint32_t> find(Target target, spv::Decoration decoration) const;
  bool has(Target target, spv::Decoration decoration) const { return find(target, decoration).has_value(); }
  /// -1 if it is absent.
  int32_t number(Target target, spv::Decoration decoration) const;
  /// Whether the first lookup through a variable is a depth comparison. Nothing if there is none.
  std::optional<bool> compares(Id variable) const;

 private:
  struct Decoration {
    spv::Decoration kind;
    uint32_t value;
  };

  static uint64_t key(Target target) { return uint64_t{target.id} << 32 | target.member; }
  void decorate(Target target, Decoration decoration);
  void note_decorations(const Instruction& instruction);
  void note_comparisons();

  std::vector<uint32_t> words_;
  std::vector<Instruction> instructions_;
  std::unordered_map<uint64_t, std::vector<Decoration>> decorations_;
  std::unordered_map<Id, bool> compares_;
};

}  // namespace lp::glsl::spirv

#pragma once

#include <cstdint>
#include <string_view>

namespace lp::tgsi {

enum class Op : uint8_t {
#define LP_TGSI_OP(name, mnemonic, shape, result, sources) name,
#include "gallium/tgsi/opcodes.def"
#undef LP_TGSI_OP
  count
};

/// Which components of the sources go into each component of the result.
enum class Shape : uint8_t {
  componentwise,  ///< The same one.
  dot2,           ///< The first two, three or four; every component gets the same value.
  dot3,
  dot4,
  cross,  ///< The other two of xyz.
  /// One number of each: xy, low word first, if it has 64 bits, and otherwise x. The result fills the register, so a
  /// 64-bit one is in both xy and zw.
  wide,
  interpolate,  ///< The same one of the input, and those that the row names of the other source.
  memory,       ///< As many as the address needs, and the same one of the value.
  atomic,       ///< As many as the address needs, and x of the rest.
  texture,      ///< As many as the sampler's target needs.
  load,         ///< x.
  control,      ///< x. There is no result.
  any,          ///< All four. There is no result.
};

constexpr unsigned max_sources = 6;

/// A row of opcodes.def.
struct OpInfo {
  char mnemonic[11];
  Shape shape;
  char result_type;  ///< Zero if there is no result.
  char source_types[max_sources + 1];

  bool has_result() const { return result_type != 0; }
  unsigned source_count() const { return static_cast<unsigned>(std::string_view(source_types).size()); }
  bool source_is_optional(unsigned source) const { return source_types[source] < 'a'; }
  bool source_is_wide(unsigned source) const {
    return std::string_view("dlq").find(source_types[source]) != std::string_view::npos;
  }
  bool source_is_float(unsigned source) const { return source_types[source] == 'f' || source_types[source] == 'F'; }
};

const OpInfo& op_info(Op op);

}  // namespace lp::tgsi

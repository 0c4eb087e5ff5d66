#pragma once

#include <array>
#include <string_view>

#include "gallium/tgsi/builder.h"

namespace lp::gl::assembly {

using Operands = std::array<tgsi::Src, 3>;

/// The operands that follow a mnemonic.
enum class Form : uint8_t { vectors, scalars, address_load, swizzle, lookup, kill };

struct Mnemonic {
  enum Stages : uint8_t { vertex = 1, fragment = 2, both = 3 };

  std::string_view name;
  Stages stages;
  Form form;
  unsigned sources;
  tgsi::Op op;  ///< What it is, unless it has an expansion.
  tgsi::Src (*expand)(tgsi::Builder& b, const Operands& sources) = nullptr;
};

/// Null if the stage has no such instruction.
const Mnemonic* find_mnemonic(std::string_view name, tgsi::Stage stage);

}  // namespace lp::gl::assembly

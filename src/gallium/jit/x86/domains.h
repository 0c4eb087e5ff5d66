#pragma once

#include <cstdint>
#include <vector>

#include "gallium/jit/ir/ir.h"

namespace lp::jit::x86 {

/// Where a value is computed. In a vector or mask register, a uniform value fills every lane. In a general register,
/// a word is extended with zeros, and a Boolean is 0 or 1.
enum class Domain : uint8_t { either, scalar, vector };

/// Any choice gives the same results; this one avoids moves between the banks.
std::vector<Domain> choose_domains(const Function& function);

}  // namespace lp::jit::x86

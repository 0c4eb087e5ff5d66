#pragma once

#include <memory>
#include <vector>

#include "glsl/store/build.h"

namespace lp::fuzz {

/// Every stage must lower to valid TGSI, unless it is too large. If that is new, the program is drawn with.
void check_program(const glsl::Program& program);

/// Links those of the sources that compile. What comes of each step must pass its validator.
/// If FUZZ_BINARIES names a folder, the program is saved there, whole and as bare IR.
void check_sources(std::vector<glsl::Source> sources, const glsl::Bindings& bindings);

}  // namespace lp::fuzz

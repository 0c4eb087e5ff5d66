#include "glsl/spirv/read.h"

namespace lp::glsl::spirv {

bool is_module(std::string_view bytes) {
  return bytes.size() >= 20 && bytes.size() % 4 == 0 &&
         (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03"));
}

Result read(Stage, std::string_view, std::string_view, std::span<const Specialization>) {
  return {nullptr, Fault::malformed, "error: this build cannot read SPIR-V\n"};
}

}  // namespace lp::glsl::spirv

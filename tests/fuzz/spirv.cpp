// The reader of SPIR-V, the linker and the lowering. An input is a module, which is tried as each stage.

#include "program.h"
#include "target.h"

namespace lp::fuzz {

void test(std::string_view input) {
  for (unsigned stage = 0; stage < glsl::stage_count; ++stage) {
    check_sources({{.stage = static_cast<glsl::Stage>(stage),
                    .strings = {std::string(input)},
                    .spirv = glsl::Specialized{"main"}}},
                  {.partial = true});
  }
}

}  // namespace lp::fuzz

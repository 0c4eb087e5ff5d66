// The assembler of ARB programs. What it accepts must be valid TGSI, and is drawn with.

#include "draw.h"
#include "gallium/tgsi/validate.h"
#include "mesa/legacy/assembly/assembler.h"
#include "target.h"

namespace lp::fuzz {

void test(std::string_view input) {
  for (const tgsi::Stage stage : {tgsi::Stage::vertex, tgsi::Stage::fragment}) {
    const auto result = gl::assembly::assemble(input, stage);
    if (const auto* program = std::get_if<gl::assembly::Assembled>(&result)) {
      expect_no_fault(tgsi::validate(program->shader));
      if (is_worth_drawing(program->shader)) draw_with_assembly(input, stage);
    }
  }
}

}  // namespace lp::fuzz

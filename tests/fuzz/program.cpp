#include "program.h"

#include <fstream>

#include "draw.h"
#include "gallium/tgsi/validate.h"
#include "glsl/link/validate.h"
#include "glsl/store/binary.h"
#include "glsl/store/serialize.h"
#include "glsl/validate.h"
#include "mesa/state_tracker/lower/lower.h"
#include "target.h"
#include "util/options.h"

namespace lp::fuzz {
namespace {

void save(const char* folder, const std::string& bytes) {
  std::ofstream(folder + ("/" + std::to_string(std::hash<std::string>()(bytes))), std::ios::binary) << bytes;
}

void check_round_trip(const glsl::Program& program) {
  const std::string bytes = glsl::serialize(program);
  std::string fault;
  const std::unique_ptr<glsl::Program> copy = glsl::deserialize(bytes, fault);
  expect_no_fault(fault);
  if (glsl::serialize(*copy) != bytes) expect_no_fault("the program changes when it is read back");
}

}  // namespace

void check_program(const glsl::Program& program) {
  unsigned stages = 0;
  bool is_new = false;
  for (unsigned stage = 0; stage < glsl::stage_count; ++stage) {
    if (!program.stages[stage]) continue;
    std::string error;
    const std::optional<tgsi::Shader> shader = gl::lower_to_tgsi(*program.stages[stage], {}, error);
    if (!shader) return;
    expect_no_fault(tgsi::validate(*shader));
    stages |= 1U << stage;
    is_new |= is_worth_drawing(*shader);
  }
  options().debug.set(Debug::validate);
  if (is_new) draw_with_binary(glsl::write_binary({.bindings = {.partial = true}}, program), stages);
}

void check_sources(std::vector<glsl::Source> sources, const glsl::Bindings& bindings) {
  options().debug = {};  // Or invalid IR would pass for a mistake in the source.
  std::vector<std::shared_ptr<const glsl::Unit>> units;
  for (glsl::Source& source : sources) {
    auto unit = std::make_shared<glsl::Unit>(std::make_shared<glsl::Source>(std::move(source)));
    if (!unit->is_compiled()) {
      if (unit->log().empty()) expect_no_fault("a shader is refused without a word");
      continue;
    }
    expect_no_fault(glsl::validate(*unit->result().shader));
    units.push_back(std::move(unit));
  }
  if (units.empty()) return;
  const glsl::Build build = glsl::build(units, bindings, units[0]->source->support);
  if (!build.program) return;
  expect_no_fault(glsl::validate(*build.program));
  check_round_trip(*build.program);
  check_program(*build.program);
  if (const char* folder = std::getenv("FUZZ_BINARIES")) {
    save(folder, glsl::write_binary(build.recipe, *build.program));
    save(folder, glsl::serialize(*build.program));
  }
}

}  // namespace lp::fuzz

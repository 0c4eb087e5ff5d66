#include "program.h"

#include <fstream>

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

void check_lowering(const glsl::Program& program) {
  for (const auto& stage : program.stages) {
    std::string error;
    if (!stage) continue;
    if (const auto shader = gl::lower_to_tgsi(*stage, {}, error)) expect_no_fault(tgsi::validate(*shader));
  }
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
  check_lowering(*build.program);
  if (const char* folder = std::getenv("FUZZ_BINARIES")) {
    save(folder, glsl::write_binary(build.recipe, *build.program));
    save(folder, glsl::serialize(*build.program));
  }
}

}  // namespace lp::fuzz

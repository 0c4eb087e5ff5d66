#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "glsl/link/link.h"
#include "glsl/spirv/read.h"
#include "util/bytes.h"

namespace lp::glsl {

/// How a module of SPIR-V was specialised.
struct Specialized {
  std::string entry_point;
  std::vector<spirv::Specialization> constants;
};

/// All that decides what a shader compiles to.
struct Source {
  Stage stage = Stage::vertex;
  std::vector<std::string> strings;  ///< For SPIR-V, just the module.
  Support support;
  std::vector<std::string> search_paths;
  std::map<std::string, std::string, std::less<>> includes;  ///< The named strings that it may include, by path.
  std::optional<Specialized> spirv;

  size_t size() const;
};

/// All that decides what a program links to.
struct Recipe {
  std::vector<std::shared_ptr<const Source>> sources;
  Bindings bindings;
  Support support;
};

// Later releases must be able to read these bytes: docs/program-binaries.md fixes their form.
void write_source(ByteWriter& out, const Source& source);
void write_recipe(ByteWriter& out, const Recipe& recipe);
Recipe read_recipe(ByteReader& in, unsigned version);

/// Sets the limit that has this name in GLSL. False if there is none, or the value is not between zero and the default.
bool set_limit(Limits& limits, std::string_view name, int64_t value);

}  // namespace lp::glsl

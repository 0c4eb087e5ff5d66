#pragma once

#include <memory>
#include <string>
#include <vector>

#include "glsl/link/link.h"
#include "util/bytes.h"

namespace lp::glsl {

/// All that decides what a shader compiles to.
struct Source {
  Stage stage = Stage::vertex;
  std::vector<std::string> strings;
  Support support;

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
Recipe read_recipe(ByteReader& in);

/// Sets the limit that has this name in GLSL. False if there is none, or the value is not between zero and the default.
bool set_limit(Limits& limits, std::string_view name, int64_t value);

}  // namespace lp::glsl

#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <utility>

#include "glsl/store/build.h"
#include "support/large_shader.h"

namespace lp::test {

inline glsl::Source source_of(glsl::Stage stage, const std::string& text) {
  return {stage, {text.starts_with("#version") ? text : "#version 330 compatibility\n" + text}};
}
inline glsl::Source vs(const std::string& text) { return source_of(glsl::Stage::vertex, text); }
inline glsl::Source gs(const std::string& text) { return source_of(glsl::Stage::geometry, text); }
inline glsl::Source fs(const std::string& text) { return source_of(glsl::Stage::fragment, text); }
inline glsl::Source v460(glsl::Stage stage, const std::string& text) { return {stage, {"#version 460\n" + text}}; }

/// Throws if a shader does not compile.
inline glsl::Build build(const std::vector<glsl::Source>& sources, glsl::Bindings bindings = {},
                         const DiskCache* cache = nullptr, glsl::Support support = {}) {
  std::vector<std::shared_ptr<const glsl::Unit>> units;
  for (const glsl::Source& source : sources) {
    const auto& unit = units.emplace_back(std::make_shared<glsl::Unit>(std::make_shared<glsl::Source>(source), cache));
    if (!unit->is_compiled()) throw std::runtime_error(unit->log());
  }
  return glsl::build(units, std::move(bindings), std::move(support), cache);
}

inline glsl::Source large_shader(int functions) { return fs(large_shader_text(functions)); }

}  // namespace lp::test

#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <utility>

#include "glsl/store/build.h"

namespace lp::test {

inline glsl::Source source_of(glsl::Stage stage, const std::string& text) {
  return {stage, {text.starts_with("#version") ? text : "#version 330 compatibility\n" + text}};
}
inline glsl::Source vs(const std::string& text) { return source_of(glsl::Stage::vertex, text); }
inline glsl::Source gs(const std::string& text) { return source_of(glsl::Stage::geometry, text); }
inline glsl::Source fs(const std::string& text) { return source_of(glsl::Stage::fragment, text); }

/// Throws if a shader does not compile.
inline glsl::Build build(const std::vector<glsl::Source>& sources, glsl::Bindings bindings = {},
                         const DiskCache* cache = nullptr) {
  std::vector<std::shared_ptr<const glsl::Unit>> units;
  for (const glsl::Source& source : sources) {
    const auto& unit = units.emplace_back(std::make_shared<glsl::Unit>(std::make_shared<glsl::Source>(source), cache));
    if (!unit->is_compiled()) throw std::runtime_error(unit->log());
  }
  return glsl::build(units, std::move(bindings), {}, cache);
}

/// A fragment shader of about 400 bytes for each function, all of which `main` calls.
inline glsl::Source large_shader(int functions) {
  std::string text = "in vec3 normal, view; uniform vec4 lights[16]; uniform sampler2D image; out vec4 color;\n";
  std::string calls;
  for (int i = 0; i < functions; ++i) {
    const std::string name = "shade" + std::to_string(i);
    text += "vec3 " + name + "(vec3 base) {\n  vec4 light = lights[" + std::to_string(i % 16) + R"(];
  vec3 direction = normalize(light.xyz - view);
  float diffuse = max(dot(normal, direction), 0.0);
  if (diffuse > 0.25) {
    float specular = pow(clamp(dot(reflect(-direction, normal), view), 0.0, 1.0), light.w);
    base += specular * texture(image, direction.xy * 0.5 + 0.5).rgb;
  }
  return mix(base, base * diffuse, smoothstep(0.1, 0.9, light.w));
}
)";
    calls += "  sum = " + name + "(sum);\n";
  }
  return fs(text + "void main() {\n  vec3 sum = vec3(0.5);\n" + calls + "  color = vec4(sum, 1.0);\n}\n");
}

}  // namespace lp::test

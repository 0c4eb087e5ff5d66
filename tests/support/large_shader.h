#pragma once

#include <string>

namespace lp::test {

/// A fragment shader of about 400 bytes for each function, all of which `main` calls.
inline std::string large_shader_text(int functions) {
  std::string text =
      "#version 330\nin vec3 normal, view; uniform vec4 lights[16]; uniform sampler2D image; out vec4 color;\n";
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
  return text + "void main() {\n  vec3 sum = vec3(0.5);\n" + calls + "  color = vec4(sum, 1.0);\n}\n";
}

}  // namespace lp::test

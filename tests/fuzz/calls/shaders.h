#pragma once

#include "mesa/gl.h"

/// What scripts can pass as text. The shaders follow a `#version` line that suits the context.
namespace lp::fuzz {

struct Shader {
  GLenum stage;
  const char* text;
};

inline constexpr Shader shaders[] = {
    {GL_VERTEX_SHADER, R"(layout(location = 0) in vec4 position; layout(location = 0) out vec4 v;
      out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };
      void main() { gl_Position = v = position; gl_PointSize = 3.0; })"},
    {GL_VERTEX_SHADER, R"(layout(location = 0) in vec4 position; layout(location = 1) in ivec2 a;
      layout(location = 2) in mat2 m; layout(location = 0) out vec4 v; uniform vec4 u[3]; uniform mat3 n;
      layout(binding = 0) uniform Block { vec4 b[8]; }; layout(binding = 0) uniform sampler2D t;
      void main() {
        gl_Position = position + u[a.x] + b[gl_InstanceID];
        v = vec4(m[0], n[a.y].xy) + texelFetch(t, a, gl_VertexID);
      })"},
    {GL_TESS_CONTROL_SHADER, R"(layout(vertices = 3) out; layout(location = 0) in vec4 v[];
      layout(location = 0) out vec4 w[];
      void main() {
        w[gl_InvocationID] = v[gl_InvocationID];
        gl_TessLevelOuter[gl_InvocationID] = 3.0 + v[0].x;
        gl_TessLevelInner[0] = 4.0 * v[1].y;
      })"},
    {GL_TESS_EVALUATION_SHADER, R"(layout(triangles, fractional_odd_spacing) in; layout(location = 0) in vec4 w[];
      layout(location = 0) out vec4 v; out gl_PerVertex { vec4 gl_Position; };
      void main() { gl_Position = v = mat3x4(w[0], w[1], w[2]) * gl_TessCoord; })"},
    {GL_GEOMETRY_SHADER, R"(layout(triangles, invocations = 2) in; layout(triangle_strip, max_vertices = 4) out;
      layout(location = 0) in vec4 w[]; layout(location = 0) out vec4 v; uniform int i;
      out gl_PerVertex { vec4 gl_Position; };
      void main() {
        for (int k = 0; k < 3 + i; ++k) { gl_Position = v = w[k]; gl_Layer = gl_InvocationID + i; EmitVertex(); }
      })"},
    {GL_FRAGMENT_SHADER, R"(layout(location = 0) in vec4 v; out vec4 color; uniform vec4 f;
      void main() { color = v + f; })"},
    {GL_FRAGMENT_SHADER, R"(layout(location = 0) in vec4 v; layout(location = 0) out vec4 color[2];
      layout(binding = 0) uniform sampler2D t; layout(binding = 1) uniform samplerCube c;
      layout(binding = 2) uniform highp sampler2DArray l; layout(binding = 3) uniform highp sampler3D d;
      layout(binding = 4) uniform highp usamplerBuffer s;
      void main() {
        color[0] = texture(t, v.xy) + texture(c, v.xyz);
        color[1] = textureLod(l, v.xyz, v.w) + texture(d, v.xyz) + vec4(texelFetch(s, int(v.x * 99.0)));
        if (v.x > 0.9) discard;
        gl_FragDepth = v.z;
      })"},
    {GL_FRAGMENT_SHADER, R"(layout(location = 0) in vec4 v; out uvec4 color;
      layout(binding = 0, r32ui) uniform highp uimage2D g; layout(binding = 0) uniform atomic_uint k;
      layout(binding = 0) buffer Store { uint e[]; };
      void main() {
        color = uvec4(imageAtomicAdd(g, ivec2(v.xy * 9.0), 1u), e[atomicCounterIncrement(k)]++, gl_SampleID, 1);
      })"},
    {GL_COMPUTE_SHADER, R"(layout(local_size_x = 5, local_size_y = 2) in; shared uint h[10]; uniform int i;
      layout(binding = 0, rgba8) writeonly uniform highp image2D g; layout(binding = 0) buffer Store { uint e[]; };
      void main() {
        h[gl_LocalInvocationIndex] = e[gl_GlobalInvocationID.x];
        barrier();
        imageStore(g, ivec2(gl_GlobalInvocationID.xy) + i, vec4(h[i] + uint(e.length())));
      })"},
};

/// A digit for each of the shaders above.
inline constexpr const char* programs[] = {"05", "16", "07", "045", "0235", "12346", "8", "0"};

inline constexpr const char* assembly_programs[] = {
    "!!ARBvp1.0 PARAM p[] = {program.env[0..3], state.matrix.mvp}; ADDRESS a; ARL a.x, vertex.attrib[1].x;"
    "ADD result.position, vertex.position, p[a.x]; MOV result.texcoord[0], program.local[1]; END",
    "!!ARBfp1.0 OPTION ARB_fog_exp; TEMP t; TXP t, fragment.texcoord[0], texture[0], 2D; KIL t;"
    "MAD result.color, t, program.local[0], state.light[0].diffuse; END",
};

inline constexpr const char* words[] = {"",
                                        "v",
                                        "main",
                                        "position",
                                        "color",
                                        "u",
                                        "u[1]",
                                        "u[",
                                        "u[99999999999]",
                                        "f",
                                        "i",
                                        "Block",
                                        "Store",
                                        "e[0]",
                                        "/a",
                                        "/a/../b",
                                        "gl_Position",
                                        "gl_NextBuffer",
                                        "gl_SkipComponents2"};

}  // namespace lp::fuzz

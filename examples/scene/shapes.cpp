#include "shapes.h"

#include <cmath>
#include <cstddef>
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/glm.hpp>
#include <numbers>
#include <vector>

namespace {

using glm::vec2;
using glm::vec3;

constexpr float turn = 2 * std::numbers::pi_v<float>;

struct Vertex {
  vec3 position;
  vec3 normal;
  vec2 texel;
};

Mesh upload(const std::vector<Vertex>& vertices, const std::vector<GLushort>& indices) {
  Mesh mesh{.index_count = static_cast<GLsizei>(indices.size())};
  GLuint buffers[2];
  glGenVertexArrays(1, &mesh.vertex_array);
  glBindVertexArray(mesh.vertex_array);
  glGenBuffers(2, buffers);
  glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
  glBufferData(GL_ARRAY_BUFFER, vertices.size() * sizeof(Vertex), vertices.data(), GL_STATIC_DRAW);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, indices.size() * sizeof(GLushort), indices.data(), GL_STATIC_DRAW);
  const auto attribute = [](GLuint index, GLint size, size_t offset) {
    glVertexAttribPointer(index, size, GL_FLOAT, GL_FALSE, sizeof(Vertex), reinterpret_cast<const void*>(offset));
    glEnableVertexAttribArray(index);
  };
  attribute(0, 3, offsetof(Vertex, position));
  attribute(1, 3, offsetof(Vertex, normal));
  attribute(2, 2, offsetof(Vertex, texel));
  return mesh;
}

/// Tessellates the surface whose vertex at each point of the unit square `vertex_at` gives.
template <typename Surface>
Mesh tessellate(int columns, int rows, Surface vertex_at) {
  std::vector<Vertex> vertices;
  std::vector<GLushort> indices;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const int here = static_cast<int>(vertices.size());
      const int above = here + columns + 1;
      vertices.push_back(vertex_at(vec2(column, row) / vec2(columns, rows)));
      if (row == rows || column == columns) continue;
      for (const int index : {here, here + 1, above + 1, here, above + 1, above}) indices.push_back(index);
    }
  }
  return upload(vertices, indices);
}

/// Turns an outline of (radius, height) points about the y axis, with a sharp edge at each point.
Mesh lathe(const std::vector<vec2>& outline, int sides) {
  const int rows = 2 * static_cast<int>(outline.size()) - 3;
  return tessellate(sides, rows, [&](vec2 at) {
    const long row = std::lround(at.y * static_cast<float>(rows));
    const vec2 point = outline[(row + 1) / 2];
    const vec2 along = glm::normalize(outline[row / 2 + 1] - outline[row / 2]);
    const vec3 out(std::sin(at.x * turn), 0, std::cos(at.x * turn));
    const vec3 position = out * point.x + vec3(0, point.y, 0);
    const vec2 texel = along.y == 0 ? vec2(position.x, position.z) / 3.0F : vec2(at.x, point.y / 3);
    return Vertex{position, out * along.y - vec3(0, along.x, 0), texel};
  });
}

/// Smooth noise from 0 to 1, with `cells` bumps across the unit square, after which it repeats.
float noise(vec2 at, unsigned cells) {
  const vec2 position = at * static_cast<float>(cells);
  const auto corner = [&](unsigned dx, unsigned dy) {
    const glm::uvec2 cell = (glm::uvec2(position) + glm::uvec2(dx, dy)) % cells;
    unsigned hash = (cell.x * 7919 + cell.y * 104729 + cells) * 2654435761U;
    hash = (hash ^ hash >> 15) * 2654435761U;
    return static_cast<float>(hash >> 16) / 65535;
  };
  const vec2 weight = glm::smoothstep(0.0F, 1.0F, glm::fract(position));
  return glm::mix(glm::mix(corner(0, 0), corner(1, 0), weight.x), glm::mix(corner(0, 1), corner(1, 1), weight.x),
                  weight.y);
}

/// 1 along the veins of marble, and 0 between them.
float veins(vec2 at) {
  float swirl = 0;
  for (unsigned cells = 4; cells <= 128; cells *= 2) swirl += noise(at, cells) / static_cast<float>(cells);
  return std::pow(1 - std::abs(std::sin((at.x + 2 * at.y + 3.2F * swirl) * turn)), 3.0F);
}

GLuint paint(vec3 (*color_at)(vec2)) {
  constexpr int size = 512;
  std::vector<glm::u8vec4> texels;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) texels.emplace_back(color_at((vec2(x, y) + 0.5F) / float{size}) * 255.0F, 255);
  }
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return texture;
}

}  // namespace

Mesh make_ground(float radius) {
  return tessellate(1, 1, [&](vec2 at) {
    const vec2 place = (2.0F * at - 1.0F) * radius;
    return Vertex{{place.x, 0, -place.y}, {0, 1, 0}, place / 3.0F};
  });
}

Mesh make_sphere() {
  return tessellate(48, 24, [](vec2 at) {
    const float ring = std::sin(at.y * turn / 2);
    const vec3 point(ring * std::sin(at.x * turn), -std::cos(at.y * turn / 2), ring * std::cos(at.x * turn));
    return Vertex{point, point, at};
  });
}

Mesh make_knot() {
  const auto curve = [](float t) {
    const float radius = 1 + 0.45F * std::cos(3 * t * turn);
    return vec3(radius * std::sin(2 * t * turn), radius * std::cos(2 * t * turn), 0.5F * std::sin(3 * t * turn));
  };
  return tessellate(240, 24, [&](vec2 at) {
    const vec3 forward = glm::normalize(curve(at.x + 0.001F) - curve(at.x - 0.001F));
    const vec3 side = glm::normalize(glm::cross(forward, vec3(0, 0, 1)));
    const vec3 normal = side * std::cos(at.y * turn) + glm::cross(side, forward) * std::sin(at.y * turn);
    return Vertex{curve(at.x) + 0.27F * normal, normal, {at.x * 10, at.y}};
  });
}

Mesh make_plinth() {
  return lathe({{2.1, 0}, {2.1, 0.14}, {2.06, 0.18}, {1.7, 0.18}, {1.7, 0.32}, {1.66, 0.36}, {0, 0.36}}, 96);
}

Mesh make_column() {
  return lathe({{0.55, 0},
                {0.55, 0.2},
                {0.46, 0.2},
                {0.46, 0.32},
                {0.36, 0.42},
                {0.3, 3.2},
                {0.44, 3.36},
                {0.44, 3.5},
                {0, 3.5}},
               32);
}

GLuint make_marble_texture() {
  return paint([](vec2 at) { return glm::mix(vec3(0.94, 0.92, 0.88), vec3(0.62, 0.6, 0.6), 0.8F * veins(at)); });
}

GLuint make_tile_texture() {
  return paint([](vec2 at) {
    const vec2 from_middle = glm::abs(glm::fract(2.0F * at) - 0.5F);
    const float joint = glm::smoothstep(0.485F, 0.495F, glm::max(from_middle.x, from_middle.y));
    const vec3 tile = (at.x < 0.5F) == (at.y < 0.5F)
                          ? glm::mix(vec3(0.86, 0.8, 0.7), vec3(0.68, 0.6, 0.5), veins(at))
                          : glm::mix(vec3(0.27, 0.38, 0.43), vec3(0.45, 0.55, 0.58), veins({at.y, at.x}));
    return glm::mix(tile, vec3(0.2), joint);
  });
}

GLuint make_stripe_texture() {
  return paint([](vec2 at) {
    const float band = glm::smoothstep(0.55F, 0.6F, std::sin((2 * at.x + 2 * at.y) * turn));
    return glm::mix(vec3(0.8, 0.2, 0.1), vec3(1, 0.8, 0.42), band);
  });
}

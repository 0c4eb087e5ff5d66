#pragma once

#include <GL/glcorearb.h>

/// An indexed triangle list with position, normal and texture coordinates as attributes 0, 1 and 2.
struct Mesh {
  GLuint vertex_array = 0;
  GLsizei index_count = 0;
};

Mesh make_ground(float radius);
Mesh make_sphere();
Mesh make_knot();
Mesh make_plinth();
Mesh make_column();

/// Mipmapped sRGB textures that repeat.
GLuint make_marble_texture();
GLuint make_tile_texture();
GLuint make_stripe_texture();

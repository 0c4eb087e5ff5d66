#pragma once

namespace lp::gl {

/// The attribute slots: the indices of a vertex shader's inputs. Generic attribute n is slot n.
enum Slot : unsigned {
  slot_generic0 = 0,  ///< Shaders read gl_Vertex here too.
  slot_normal = 16,
  slot_color,
  slot_secondary_color,
  slot_fog_coord,
  slot_color_index,
  slot_edge_flag,  ///< A float in x. Vertex shaders of compatibility contexts copy it to Semantic::edge_flag.
  slot_point_size,
  slot_position_array,  ///< Only holds the array of glVertexPointer, which feeds slot 0 unless that has its own.
  slot_texcoord0,
  slot_count = 32,
};

}  // namespace lp::gl

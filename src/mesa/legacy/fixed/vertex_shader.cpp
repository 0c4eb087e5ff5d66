// Fixed-function vertex processing as TGSI: GL 2.1 sections 2.11, 2.14.1 and 3.3.
#include <limits>

#include "mesa/legacy/fixed/emit.h"
#include "mesa/vertex/attributes.h"

namespace lp::gl {
namespace {

using tgsi::Op;
using tgsi::Semantic;
using tgsi::Src;

/// What one face has gathered from the lights, before its material applies. Absent operands stand for zero.
struct Gathered {
  Src diffuse;
  Src specular;
};

/// One light, as a vertex sees it.
struct Incidence {
  Src direction;  ///< A unit vector towards the light.
  Src strength;   ///< What attenuation and the spot leave of it; absent for all.
};

class VertexEmitter {
 public:
  VertexEmitter(FixedBuilder& b, const VertexKey& key) : b_(b), key_(key), position_(b.attribute(slot_generic0)) {}

  void emit() {
    // The same product as ftransform() makes, and so the same bits.
    write(Semantic::position, 0, b_.transform(b_.matrix(StateName::modelview_projection), position_));
    write_scalar(Semantic::edge_flag, b_.attribute(slot_edge_flag));
    if (key_.clip_vertex) write(Semantic::clip_vertex, 0, eye_position());
    if (key_.attenuate_points || key_.point_size_array) write_scalar(Semantic::point_size, point_size());
    if (key_.outputs.fog) write_scalar(Semantic::fog, fog_distance());
    for (const unsigned unit : SetBits(key_.outputs.texcoords)) write(Semantic::texcoord, unit, texcoord(unit));
    if (key_.lighting.enabled) return emit_lighting();
    for (const unsigned i : SetBits(key_.outputs.colors)) write(Semantic::color, i, b_.attribute(slot_color + i));
  }

 private:
  void write(Semantic semantic, unsigned index, const Src& value) { b_.mov(b_.output(semantic, index), value); }
  void write_scalar(Semantic semantic, const Src& value) { b_.mov(b_.output(semantic).masked(tgsi::mask_x), value); }

  /// Finite for a vector of no length, which then stays zero.
  Src inverse_length(const Src& square) {
    return b_.op(Op::rsq, b_.max(square, b_.imm(std::numeric_limits<float>::min()))).x();
  }
  Src unit(const Src& vector) { return b_.mul(vector, inverse_length(b_.dp3(vector, vector))); }
  Src scaled(const Src& value, const Src& factor) { return factor ? b_.mul(value, factor) : value; }
  Src add_product(const Src& sum, const Src& a, const Src& b) {
    if (!a || !b) return sum;
    return sum ? b_.mad(a, b, sum) : b_.mul(a, b);
  }
  /// 1 / (k.x + k.y * distance + k.z * distance^2)
  Src attenuation(const Src& k, const Src& distance) {
    return b_.op(Op::rcp, b_.mad(b_.mad(k.z(), distance, k.y()), distance, k.x())).x();
  }

  const Src& eye_position() {
    if (!eye_position_) eye_position_ = b_.transform(b_.matrix(StateName::modelview), position_);
    return eye_position_;
  }

  /// A unit vector from the eye to the vertex.
  const Src& view_direction() {
    if (!view_direction_) view_direction_ = unit(eye_position());
    return view_direction_;
  }

  const Src& normal() {
    if (normal_) return normal_;
    std::array columns = b_.matrix<3>(StateName::normal_matrix);
    if (key_.normal == NormalLength::rescaled) {
      const Src scale = inverse_length(b_.dp3(columns[2], columns[2]));
      for (Src& column : columns) column = b_.mul(column, scale);
    }
    normal_ = b_.transform(columns, b_.attribute(slot_normal));
    if (key_.normal == NormalLength::normalized) normal_ = unit(normal_);
    return normal_;
  }

  Src fog_distance() {
    if (key_.fog == FogDistance::attribute) return b_.attribute(slot_fog_coord);
    if (key_.fog == FogDistance::radial) return b_.op(Op::sqrt, b_.dp3(eye_position(), eye_position()));
    return key_.fog == FogDistance::depth ? eye_position().z() : eye_position().z().abs();
  }

  Src point_size() {
    const Src size = key_.point_size_array ? b_.attribute(slot_point_size).x() : b_.state(StateName::point_size).x();
    if (!key_.attenuate_points) return size;
    const Src distance = b_.op(Op::sqrt, b_.dp3(eye_position(), eye_position())).x();
    const Src area = attenuation(b_.state(StateName::point_attenuation), distance);
    return b_.mul(size, b_.op(Op::sqrt, area));
  }

  const Src& reflection() {
    if (reflection_) return reflection_;
    const Src along_normal = b_.dp3(normal(), view_direction());
    reflection_ = b_.mad(normal(), b_.mul(along_normal, b_.imm(-2)), view_direction());
    return reflection_;
  }

  const Src& sphere_coordinates() {
    if (sphere_) return sphere_;
    const Src shifted = b_.add(reflection(), b_.imm(0, 0, 1, 0));
    sphere_ = b_.mad(unit(shifted), b_.imm(0.5F), b_.imm(0.5F));
    return sphere_;
  }

  /// Only the component `coordinate` counts.
  Src generated(unsigned unit, unsigned coordinate) {
    switch (key_.generators[unit][coordinate]) {
      case Generator::object_linear: return b_.dp4(b_.state(StateName::object_plane, unit, coordinate), position_);
      case Generator::eye_linear: return b_.dp4(b_.state(StateName::eye_plane, unit, coordinate), eye_position());
      case Generator::sphere_map: return sphere_coordinates();
      case Generator::reflection_map: return reflection();
      case Generator::normal_map: return normal();
      case Generator::none: break;
    }
    return b_.attribute(slot_texcoord0 + unit);
  }

  Src texcoord(unsigned unit) {
    const tgsi::Dst value = b_.temp();
    for (unsigned coordinate = 0; coordinate < 4; ++coordinate) {
      b_.mov(value.masked(1U << coordinate), generated(unit, coordinate));
    }
    if (!((key_.transformed_units >> unit) & 1)) return value.src();
    return b_.transform(b_.matrix(StateName::texture_matrix, unit), value.src());
  }

  Src material(unsigned face, MaterialProperty property) {
    constexpr std::array names{StateName::material_ambient, StateName::material_diffuse, StateName::material_specular,
                               StateName::material_emission, StateName::material_shininess};
    const unsigned index = material_index(face, property);
    if ((key_.lighting.from_color >> index) & 1) return b_.attribute(slot_color);
    if ((key_.lighting.from_arrays >> index) & 1) return b_.attribute(material_slot(index));
    return b_.state(names[static_cast<size_t>(property)], face);
  }

  Incidence incidence(unsigned light) {
    const LightKey& kind = key_.lighting.lights[light];
    Incidence result{b_.state(StateName::light_point, light)};
    if (kind.positional) {
      // Scaled by the vertex's w, so that one at infinity still has a direction.
      const Src offset = b_.mad(result.direction, eye_position().w(), -eye_position());
      const Src square = b_.dp3(offset, offset);
      const Src inverse = inverse_length(square);
      result.direction = b_.mul(offset, inverse);
      if (kind.attenuated) {
        const Src distance = b_.div(b_.mul(square, inverse), eye_position().w()).x();
        result.strength = attenuation(b_.state(StateName::light_attenuation, light), distance);
      }
    }
    if (kind.spot) {
      const Src axis = b_.state(StateName::light_spot_axis, light);
      const Src cosine = b_.dp3(-result.direction, axis);
      const Src inside = b_.op(Op::pow, cosine, b_.state(StateName::light_attenuation, light).w());
      result.strength = b_.op(Op::cmp, b_.sub(cosine, axis.w()), b_.imm(0), scaled(inside, result.strength)).x();
    }
    return result;
  }

  Src half_vector(unsigned light, const Src& direction) {
    if (key_.lighting.local_viewer) return unit(b_.sub(direction, view_direction()));
    if (key_.lighting.lights[light].positional) return unit(b_.add(direction, b_.imm(0, 0, 1, 0)));
    return b_.state(StateName::light_half_vector, light);
  }

  void gather(unsigned light, Src& ambient, std::span<Gathered> faces) {
    const auto [direction, strength] = incidence(light);
    const Src ambient_color = b_.state(StateName::light_ambient, light);
    ambient = strength ? b_.mad(ambient_color, strength, ambient) : b_.add(ambient_color, ambient);

    Src facing = b_.dp3(normal(), direction);
    Src highlight = b_.dp3(normal(), half_vector(light, direction));
    const Src zero = b_.imm(0);
    for (unsigned face = 0; face < faces.size(); ++face) {
      const Src shine = b_.op(Op::pow, b_.max(highlight, zero), material(face, MaterialProperty::shininess).x());
      const Src diffuse = scaled(b_.max(facing, zero), strength).x();
      const Src specular = scaled(b_.op(Op::cmp, -facing, shine, zero), strength).x();
      Gathered& sums = faces[face];
      sums.diffuse = add_product(sums.diffuse, b_.state(StateName::light_diffuse, light), diffuse);
      sums.specular = add_product(sums.specular, b_.state(StateName::light_specular, light), specular);
      facing = -facing;
      highlight = -highlight;
    }
  }

  void write_face(unsigned face, const Src& ambient_light, const Gathered& sums) {
    using enum MaterialProperty;
    const Semantic semantic = face == 0 ? Semantic::color : Semantic::back_color;
    Src primary = b_.mad(ambient_light, material(face, ambient), material(face, emission));
    primary = add_product(primary, sums.diffuse, material(face, diffuse));
    Src secondary = b_.imm(0);
    Src& highlighted = key_.lighting.separate_specular ? secondary : primary;
    highlighted = add_product(highlighted, sums.specular, material(face, specular));
    if (key_.outputs.colors & 1) write(semantic, 0, b_.merge(primary, material(face, diffuse), tgsi::mask_w));
    if (key_.outputs.colors & 2) write(semantic, 1, b_.merge(secondary, b_.imm(1), tgsi::mask_w));
  }

  void emit_lighting() {
    std::array<Gathered, 2> both_faces;
    const std::span faces = std::span(both_faces).first(key_.lighting.two_sided ? 2 : 1);
    Src ambient = b_.state(StateName::light_model_ambient);
    for (unsigned light = 0; light < limits::lights; ++light) {
      if (key_.lighting.lights[light].enabled) gather(light, ambient, faces);
    }
    for (unsigned face = 0; face < faces.size(); ++face) write_face(face, ambient, faces[face]);
  }

  FixedBuilder& b_;
  const VertexKey& key_;
  const Src position_;
  // Each of these is worked out when it is first needed.
  Src eye_position_;
  Src view_direction_;
  Src normal_;
  Src reflection_;
  Src sphere_;
};

}  // namespace

void emit_fixed_shader(FixedBuilder& b, const VertexKey& key) { VertexEmitter(b, key).emit(); }

}  // namespace lp::gl

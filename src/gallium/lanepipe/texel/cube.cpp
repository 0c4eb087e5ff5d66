#include "gallium/lanepipe/texel/cube.h"

namespace lp::driver::sampling {
namespace {

using namespace jit;

/// A face's directions of s, of t and outwards, as signed axis numbers: 1 is +x, -3 is -z.
using Basis = std::array<int, 3>;
constexpr std::array<Basis, cube_faces> bases{
    {{-3, -2, 1}, {3, -2, -1}, {1, 3, 2}, {1, -3, -2}, {1, -2, 3}, {-1, -2, -3}}};

// A crossing holds the face on the other side of an edge in its low bits, and above them two flags for x and two for y.
constexpr uint32_t face_bits = 7;
constexpr uint32_t along_edge = 8;  ///< The coordinate is the position along the edge, and not zero.
constexpr uint32_t reversed = 16;   ///< It counts from the far side.
constexpr unsigned flags_per_axis = 2;

/// By 4 * face + 2 * the axis that is left + whether it is left at its far end.
constexpr auto crossings = [] {
  std::array<uint32_t, 32> table{};
  for (unsigned edge = 0; edge < 4 * cube_faces; ++edge) {
    const Basis& from = bases[edge / 4];
    const unsigned axis = edge / 2 % 2;
    const int outwards = edge % 2 ? from[axis] : -from[axis];
    const int along = from[1 - axis];
    unsigned face = 0;
    while (bases[face][2] != outwards) ++face;
    table[edge] = face;
    for (unsigned to_axis = 0; to_axis < 2; ++to_axis) {
      const int direction = bases[face][to_axis];
      const bool follows = direction == along || direction == -along;
      const bool flips = direction == -along || direction == from[2];
      table[edge] |= ((follows ? along_edge : 0) | (flips ? reversed : 0)) << (flags_per_axis * to_axis);
    }
  }
  return table;
}();

F32 flip(F32 value, U32 sign) { return as<F32>(as<U32>(value) ^ sign); }

/// Past a corner there is no texel. The one across the x edge stands in, as section 8.14.2 allows.
TexelWords read_neighbour(const Unit& unit, const Image& cube, I32 face, const Footprint& footprint, unsigned tap) {
  const unsigned column = tap % 2;
  const unsigned row = tap / 2;
  const Bool leaves_x = footprint.x.outside(column);
  const I32 edge = (face << 2) + select(leaves_x, I32(column), I32(2 + row));
  const I32 position = single(select(leaves_x, footprint.y.index(row), footprint.x.index(column)));
  const U32 crossing = unit.b.lookup<U32>(Ptr(crossings.data()), crossings.size(), edge);
  const auto coordinate = [&](unsigned axis) {
    const U32 flags = crossing >> (flags_per_axis * axis);
    const I32 forwards = select((flags & along_edge) != 0, position, I32(0));
    return twin(select((flags & reversed) != 0, cube.size[0] - 1 - forwards, forwards));
  };
  return gather_texel(unit, cube.at_layer(I32(crossing & face_bits)), coordinate(0), coordinate(1));
}

}  // namespace

CubeFace::CubeFace(const Vector& direction) {
  const auto [x, y, z] = direction;
  is_z_ = abs(z) >= max(abs(x), abs(y));
  is_x_ = (!is_z_) & (abs(x) > abs(y));
  sign_ = as<U32>(select(is_z_, z, select(is_x_, x, y))) & 0x80000000U;
  const Vector local = to_face(direction);
  scale_ = 0.5F / local[2];
  projected_ = {local[0] * scale_, local[1] * scale_};
}

I32 CubeFace::index() const { return select(is_z_, I32(4), select(is_x_, I32(0), I32(2))) | I32(sign_ >> 31); }

Vector CubeFace::coordinates() const { return {projected_[0] + 0.5F, projected_[1] + 0.5F}; }

Vector CubeFace::gradient(const Vector& change) const {
  const Vector local = to_face(change);
  const F32 growth = local[2] + local[2];
  return {fma(-projected_[0], growth, local[0]) * scale_, fma(-projected_[1], growth, local[1]) * scale_};
}

Vector CubeFace::to_face(const Vector& vector) const {
  const auto [x, y, z] = vector;
  return {select(is_z_, flip(x, sign_), select(is_x_, flip(-z, sign_), x)), select(is_x_ | is_z_, -y, flip(z, sign_)),
          flip(select(is_z_, z, select(is_x_, x, y)), sign_)};
}

void read_across_edges(const Unit& unit, const Image& cube, I32 face, const Footprint& footprint, Taps& taps) {
  Builder& b = unit.b;
  const auto outside = [&](unsigned tap) { return footprint.x.outside(tap % 2) | footprint.y.outside(tap / 2); };
  TapVars joined(b, taps);
  b.rarely(any(outside(0) | outside(3)), [&] {
    Taps replaced = taps;
    for (unsigned tap = 0; tap < 4; ++tap)
      replaced[tap] = select_words(outside(tap), read_neighbour(unit, cube, face, footprint, tap), taps[tap]);
    joined.set(replaced);
  });
  taps = joined.get();
}

}  // namespace lp::driver::sampling

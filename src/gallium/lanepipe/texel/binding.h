#pragma once

// What is bound to a sampler unit, split into the part that shapes generated code and the part that the code reads.

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "gallium/lanepipe/resource/layout.h"
#include "gallium/pipe/sampler.h"

namespace lp::driver {

/// Positions within an image, and levels of detail, are fixed-point numbers with this many fractional bits.
constexpr unsigned fraction_bits = 8;
constexpr int fixed_one = 1 << fraction_bits;

/// How far apart the texels of a texture can lie.
enum class Addressing : uint8_t {
  short_row,  ///< Like the next, and at most `short_row_texels` wide.
  one_row,    ///< The image is one texel high and has no border there, like many a lookup table.
  narrow,     ///< A row of texels is below 32 KB, so a 16-bit multiply finds it.
  wide,
  huge,  ///< Byte offsets would overflow, so the descriptor's count units of `huge_unit` bytes.
};

constexpr unsigned short_row_texels = 64;

/// Which lookups in two dimensions try a window (window.h). Its code runs faster, and takes longer to compile.
enum class Windows : uint8_t {
  none,
  for_many_gathers,
  for_any_gather,  ///< Where gathers are slow.
};

/// State that cannot affect a result is left at its default, so equal code has equal bytes.
struct SamplerKey {
  format::Format format = format::Format::none;  ///< `none`: nothing is bound.
  Addressing addressing = Addressing::narrow;
  tgsi::TextureTarget target = tgsi::TextureTarget::tex_2d;
  bool integer = false;
  format::Swizzles swizzle{};  ///< From the format's channels to the result.
  std::array<pipe::Wrap, 3> wrap{};
  pipe::Filter min_filter = pipe::Filter::nearest;
  pipe::Filter mag_filter = pipe::Filter::nearest;
  pipe::MipFilter mip_filter = pipe::MipFilter::none;
  pipe::Reduction reduction = pipe::Reduction::average;
  bool shadow = false;
  pipe::Compare compare = pipe::Compare::never;
  bool seamless = false;
  bool anisotropic = false;
  bool power_of_two = false;  ///< Each axis that repeats has such a size.
  bool shortcuts = false;     ///< The fast paths of docs/sampling.md.
  Windows windows = Windows::none;
  bool on_demand = false;  ///< A tile may have to be asked for: see TileSupply.

  bool operator==(const SamplerKey&) const = default;
  bool is_one_row() const { return addressing <= Addressing::one_row; }
  /// Whether the level of detail can change a result.
  bool uses_lod() const { return mip_filter != pipe::MipFilter::none || min_filter != mag_filter; }
  /// Whether a lookup may combine several texels.
  bool mixes() const {
    return min_filter == pipe::Filter::linear || mag_filter == pipe::Filter::linear ||
           mip_filter == pipe::MipFilter::linear;
  }
};
static_assert(std::has_unique_object_representations_v<SamplerKey>);

constexpr unsigned huge_unit = 16;
/// A larger texture samples as if nothing were bound.
constexpr size_t max_sampled_bytes = size_t{huge_unit} << 32;

/// No byte offset from a descriptor's address is greater, so with the slack after it, it fits a signed word.
constexpr size_t max_byte_offset = 0x7fff'ffff - memory_slack;

struct Inquiry;
struct Ledger;

/// For a depth image whose tiles may not have been drawn: see consult_backlog.
struct TileSupply {
  const Ledger* ledger = nullptr;
  void (*consult)(void* owner, Inquiry* inquiry, uint32_t lanes) = nullptr;
  void* owner = nullptr;
};

/// Levels and layers count from the view's first.
struct SamplerDescriptor {
  using PerLevel = std::array<uint32_t, 16>;

  const std::byte* memory = nullptr;
  std::array<uint32_t, 3> size{};  ///< Of level 0: width, height, and layers or slices.
  uint32_t last_level = 0;
  uint32_t samples = 0;
  uint32_t sample_pitch = 0;
  float lod_bias = 0;
  // These four are fixed-point. The last three hold the limits of the level of detail, as they act on a biased one.
  int32_t fixed_lod_bias = 0;
  int32_t minifies_above = 0;
  int32_t min_level = 0;
  int32_t max_level = 0;
  float max_anisotropy = 0;
  std::array<uint32_t, 4> border{};  ///< The words of a texel.
  TileSupply supply;
  PerLevel offset{};
  PerLevel row_pitch{};
  PerLevel layer_pitch{};
};

/// The greatest magnitude of a level-of-detail bias.
constexpr float max_lod_bias = 16;
/// A level of detail beyond this acts like this one.
constexpr float any_lod = 1000;

/// `layout` is that of the view's texture: null for a buffer, or when nothing is bound.
SamplerKey make_sampler_key(const tgsi::Sampler& declared, const pipe::SamplerView& view,
                            const pipe::SamplerState& state, const TextureLayout* layout);

/// For a texture whose storage starts at `memory`. When nothing is bound, no descriptor is read.
SamplerDescriptor make_texture_descriptor(const pipe::SamplerView& view, const pipe::SamplerState& state,
                                          const std::byte* memory, const TextureLayout& layout);

/// For a buffer of `size` bytes at `memory`. This applies the view's range.
SamplerDescriptor make_buffer_descriptor(const pipe::SamplerView& view, const std::byte* memory, size_t size);

}  // namespace lp::driver

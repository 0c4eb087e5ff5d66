#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "mesa/api/values.h"
#include "mesa/context/context.h"

/// What the generator makes of gl.xml and the tables. Nothing in it needs a relocation or a constructor.
namespace lp::gl {

/// Bit n stands for the Api whose value is n.
using ApiMask = uint8_t;
constexpr ApiMask api_bit(Api api) { return 1 << static_cast<unsigned>(api); }

struct EntryInfo {
  uint32_t name;  ///< An offset into registry_text.
  Entry target;   ///< The entry point that serves it: itself, unless it is an alias.
  ApiMask apis;   ///< Where it is implemented and belongs.
  uint8_t gates;
};

struct EnumInfo {
  GLenum value;
  uint32_t name : 24;
  uint32_t apis : 8;
};

struct ExtensionInfo {
  uint32_t name;
  Extension extension;
  ApiMask apis;
};

extern const char registry_text[];
extern const uint8_t api_versions[];  ///< By Api.
/// Sorted by name, which is the order of Entry.
std::span<const EntryInfo> entry_table();
/// Those that some context knows, sorted by value.
std::span<const EnumInfo> enum_table();
/// Those that some context advertises.
std::span<const ExtensionInfo> extension_table();
/// Null if no row implements it.
Proc entry_address(Entry entry);

// The rows of all tables. Each returns false if none applies in this context; `index` is absent if negative.
bool get_state(Context& ctx, GLenum pname, int64_t index, Results& out);
bool get_pointer(Context& ctx, GLenum pname, int64_t index, const void*& pointer);
bool get_enable(Context& ctx, GLenum cap, int64_t index, bool& on);
bool set_enable(Context& ctx, GLenum cap, int64_t index, bool on);

/// For a row that is indexed: raises the error if the index is out of range.
bool check_index(Context& ctx, int64_t index, int64_t count);

constexpr Entry no_entry{entry_count};
std::string_view entry_name(Entry entry);
const EnumInfo* find_enum(GLenum value);

}  // namespace lp::gl

#include "mesa/api/lookup.h"

#include <algorithm>

namespace lp::gl {
namespace {

std::string_view text_of(const EntryInfo& info) { return registry_text + info.name; }

/// Stands in for every command that has no row, whatever its signature.
uintptr_t unimplemented_entry_point() noexcept {
  if (Context* ctx = current_context) {
    ctx->entry = no_entry;
    ctx->invalid_operation("this command is not supported");
  }
  return 0;
}

}  // namespace

std::string_view entry_name(Entry entry) {
  return entry == no_entry ? "a GL command" : text_of(entry_table()[static_cast<size_t>(entry)]);
}

const EnumInfo* find_enum(GLenum value) {
  const auto table = enum_table();
  const auto found = std::ranges::lower_bound(table, value, {}, &EnumInfo::value);
  return found != table.end() && found->value == value ? &*found : nullptr;
}

bool check_index(Context& ctx, int64_t index, int64_t count) {
  if (index >= count) return ctx.fail(GL_INVALID_VALUE, "index {} is not below {}", index, count);
  return true;
}

Proc proc_address(std::string_view name) {
  const auto table = entry_table();
  const auto found = std::ranges::lower_bound(table, name, {}, text_of);
  if (found == table.end() || text_of(*found) != name) return nullptr;
  const Proc address = entry_address(found->target);
  return address ? address : reinterpret_cast<Proc>(&unimplemented_entry_point);
}

}  // namespace lp::gl

fmt::format_context::iterator fmt::formatter<lp::gl::Enum>::format(lp::gl::Enum value, format_context& context) const {
  // Small values have many names, of which the table has only one.
  const lp::gl::EnumInfo* info = value.value >= 0x100 ? lp::gl::find_enum(value.value) : nullptr;
  if (!info) return fmt::format_to(context.out(), "{:#06x}", value.value);
  return fmt::format_to(context.out(), "{}", lp::gl::registry_text + info->name);
}

#pragma once

// The items of `layout(...)`.

#include "glsl/semantic/specifiers.h"

namespace lp::glsl {

/// Checks the form of an item, and records it. A later one overrides an earlier one of its name.
void read_layout(Analyzer& an, const ast::LayoutItem& item, Specifiers& specifiers);
/// Nothing if no version has such an item.
std::optional<Layout> layout_named(std::string_view name, Language language);

}  // namespace lp::glsl

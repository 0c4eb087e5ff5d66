#pragma once

// What a parser accepts is drawn with, so that it reaches the state tracker, the JIT and the rasteriser.

#include <string_view>

#include "gallium/tgsi/shader.h"

namespace lp::fuzz {

/// A draw costs as much as parsing dozens of inputs. This is true once for each shader, unless it is very long.
bool is_worth_drawing(const tgsi::Shader& shader);

/// Takes the binary of a separable program, and a bit for each of its stages, in the order of the pipeline.
void draw_with_binary(std::string_view binary, unsigned stages);
void draw_with_assembly(std::string_view text, tgsi::Stage stage);

}  // namespace lp::fuzz

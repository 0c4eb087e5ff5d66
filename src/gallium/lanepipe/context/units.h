#pragma once

#include "gallium/lanepipe/context/bindings.h"
#include "gallium/lanepipe/scene/queue.h"
#include "gallium/lanepipe/state/stage.h"
#include "gallium/lanepipe/state/unit_keys.h"

/// A stage's *units*: the samplers, images and storage buffers that its shader uses.
namespace lp::driver {

/// Returns whether that changed them.
bool update_unit_keys(const Bindings& bound, Stage stage, UnitKeys& keys);
/// Readies the open scene for them, and so may end it.
void prepare_units(const Bindings& bound, Stage stage, Queue& queue);
/// Makes the open scene keep them, and puts their descriptors there.
void record_units(const StageBindings& bound, Queue& queue, StageData& data);

}  // namespace lp::driver

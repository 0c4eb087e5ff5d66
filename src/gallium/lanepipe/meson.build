emitter_deps = [pipe_dep, jit_dep]
layout_dep = declare_dependency(
  dependencies: emitter_deps,
  link_with: static_library('layout', 'resource/layout.cpp', dependencies: emitter_deps))

subdir('memory')
subdir('texel')
subdir('shader')

driver_sources = files(
  'screen.cpp', 'statistics.cpp',
  'compute/routine.cpp', 'context/dispatcher.cpp', 'context/units.cpp',
  'context/batcher.cpp', 'context/code.cpp', 'context/context.cpp', 'context/pipeline_keys.cpp',
  'context/queries.cpp', 'context/recorder.cpp', 'context/stage_recorder.cpp', 'context/transfers.cpp',
  'context/fragment_values.cpp', 'context/geometry_code.cpp', 'context/geometry_keys.cpp',
  'context/geometry_values.cpp',
  'geometry/assemble.cpp', 'geometry/batch.cpp', 'geometry/binner.cpp', 'geometry/clipper.cpp', 'geometry/cull.cpp',
  'geometry/decomposer.cpp', 'geometry/project.cpp', 'geometry/shader_routines.cpp', 'geometry/stream.cpp',
  'geometry/geometry_stage.cpp', 'geometry/patch_routines.cpp', 'geometry/patch_stages.cpp', 'geometry/row_access.cpp',
  'geometry/tessellator.cpp', 'geometry/widener.cpp',
  'raster/advanced_blend.cpp', 'raster/blend.cpp', 'raster/depth_stencil.cpp', 'raster/fragment_io.cpp',
  'raster/fragments.cpp', 'raster/hidden.cpp', 'raster/raster.cpp', 'raster/setup.cpp', 'raster/shade.cpp',
  'raster/sketch.cpp', 'raster/tile.cpp', 'raster/traits.cpp',
  'resource/backlog.cpp', 'resource/convert.cpp', 'resource/image.cpp', 'resource/memory.cpp', 'resource/rows.cpp',
  'scene/queue.cpp', 'scene/scene.cpp',
  'schedule/cpu_count.cpp', 'schedule/job.cpp', 'schedule/pool.cpp', 'schedule/watchdog.cpp',
  'state/late_routine.cpp', 'state/linkage.cpp', 'state/variants.cpp',)
driver_needs = [texel_dep, shader_dep]
driver_dep = declare_dependency(
  dependencies: driver_needs,
  link_with: static_library('driver', driver_sources, dependencies: driver_needs,
    cpp_args: cpp.get_supported_arguments('-fvect-cost-model=cheap'), # Or GCC's -O2 leaves loops over indices scalar.
    implicit_include_directories: false))

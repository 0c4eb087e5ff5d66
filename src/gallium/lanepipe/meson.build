emitter_deps = [pipe_dep, jit_dep]
layout_dep = declare_dependency(
  dependencies: emitter_deps,
  link_with: static_library('layout', 'resource/layout.cpp', dependencies: emitter_deps))

subdir('texel')
subdir('shader')

driver_dep = declare_dependency(dependencies: [texel_dep, shader_dep])

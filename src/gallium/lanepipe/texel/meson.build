texel_sources = files('binding.cpp', 'brick.cpp', 'codec.cpp', 'cube.cpp', 'filter.cpp', 'footprint.cpp', 'image_binding.cpp',
  'image_unit.cpp', 'lod.cpp', 'on_demand.cpp', 'sampler.cpp', 'table.cpp', 'vertex_fetch.cpp', 'window.cpp', 'wrap.cpp')
texel_dep = declare_dependency(
  dependencies: layout_dep,
  link_with: static_library('texel', texel_sources, dependencies: layout_dep))

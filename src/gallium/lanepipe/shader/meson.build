shader_dep = declare_dependency(
  dependencies: [memory_dep, texel_dep],
  link_with: static_library('shader',
    'arithmetic.cpp', 'lookup.cpp', 'math.cpp', 'outline.cpp', 'registers.cpp', 'translate.cpp', 'unroll.cpp',
    dependencies: [emitter_deps, texel_dep]))

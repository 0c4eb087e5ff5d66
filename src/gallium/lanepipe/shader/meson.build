shader_dep = declare_dependency(
  dependencies: [memory_dep, texel_dep],
  link_with: static_library('shader',
    'access.cpp', 'arithmetic.cpp', 'lookup.cpp', 'math.cpp', 'operands.cpp', 'outline.cpp', 'registers.cpp',
    'subgroup.cpp', 'translate.cpp', 'unroll.cpp', 'wide.cpp', 'word.cpp',
    dependencies: [emitter_deps, texel_dep]))

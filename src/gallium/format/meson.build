format_sources = files('astc.cpp', 'bptc.cpp', 'compressed.cpp', 'conversion.cpp', 'etc.cpp', 'format.cpp', 'fxt1.cpp',
                       'numeric.cpp', 'pack.cpp', 's3tc.cpp')
format_dep = declare_dependency(
  dependencies: util_dep,
  link_with: static_library('format', format_sources, dependencies: util_dep))

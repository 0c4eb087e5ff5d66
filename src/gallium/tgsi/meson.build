tgsi_dep = declare_dependency(
  dependencies: util_dep,
  link_with: static_library('tgsi', 'builder.cpp', 'dead_code.cpp', 'scan.cpp', 'shader.cpp', 'parse.cpp', 'print.cpp', 'validate.cpp',
    dependencies: util_dep))

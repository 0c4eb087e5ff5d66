gtest_dep = declare_dependency(
  dependencies: dependency('gtest', main: true),
  include_directories: include_directories('.'))

subdir('util')
subdir('glsl')
subdir('gallium/format')
subdir('gallium/tgsi')
subdir('gallium/jit')
subdir('gallium/lanepipe')
subdir('support')
subdir('platform')
subdir('mesa')

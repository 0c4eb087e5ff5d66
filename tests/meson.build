# Optimising tests would take far longer than it saves.
gtest_dep = declare_dependency(
  compile_args: get_option('optimization') in ['2', '3'] ? ['-O0'] : [],
  dependencies: dependency('gtest', main: true),
  include_directories: include_directories('.'))

subdir('util')
subdir('glsl')
subdir('glsl/link')
subdir('glsl/store')
subdir('gallium/format')
subdir('gallium/tgsi')
subdir('gallium/jit')
subdir('gallium/lanepipe')
subdir('support')
subdir('platform')
subdir('mesa')
subdir('differential')
subdir('compiler')
subdir('tools')
subdir('examples')
subdir('scripts')

# Optimising tests would take far longer than it saves.
test_args = get_option('optimization') in ['1', '2', '3'] ? ['-O0'] : []
test_args += get_option('b_sanitize') == 'none' ? [] : ['-DLP_SANITIZED']
gtest_dep = declare_dependency(
  compile_args: test_args,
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

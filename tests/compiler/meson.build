compiler_test = executable('compiler_test', 'compiler_test.cpp', dependencies: [compiler_dep, gl_test_dep],
  build_by_default: false)
test('compiler', compiler_test, protocol: 'gtest', depends: vendor_libraries)

test('installed_compiler', find_program('installed_test.sh'), timeout: 120,
  args: [meson.project_build_root(), files('../../docs/compiler.md')], depends: [glslc, launcher, vendor_libraries])

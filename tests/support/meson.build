gl_program_dep = declare_dependency(
  dependencies: [gtest_dep, dependency('egl'), dependency('gl')],
  compile_args: '-DGL_GLEXT_PROTOTYPES')

# Tests that use it give `depends: vendor_libraries`, since they load the driver and do not link it.
gl_test_dep = declare_dependency(
  dependencies: gl_program_dep,
  link_with: static_library('gl_test', 'gl_test.cpp', dependencies: gl_program_dep, build_by_default: false,
    cpp_args: '-DLP_EGL_MANIFEST="@0@"'.format(meson.project_build_root() / 'src/platform/lanepipe.json')))

platform_test = executable('platform_test', 'egl_test.cpp', 'x11_test.cpp',
  dependencies: [gl_test_dep, dependency('x11')], build_by_default: false)
test('platform', launcher, args: platform_test, depends: vendor_libraries, timeout: 120)
test('platform without shared memory', launcher, args: [platform_test, '--gtest_filter=Glx.*:EglOnX11.*'],
  env: {'LANEPIPE_DEBUG': 'no_shm'}, depends: vendor_libraries, timeout: 120)

test('folders', python, args: ['-B', files('folders_test.py')])
test('libraries', python, args: ['-B', files('libraries_test.py')],
  env: {'BUILD': meson.project_build_root(), 'PROGRAM': platform_test.full_path()},
  depends: [vendor_libraries, launcher, platform_test], timeout: 120)

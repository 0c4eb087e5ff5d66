protocols = dependency('wayland-protocols').get_variable('pkgdatadir')
shell_xml = protocols / 'unstable/fullscreen-shell/fullscreen-shell-unstable-v1.xml'
shell_protocol = []
foreach kind, output : {'client-header': 'shell.h', 'public-code': 'shell.inc'}
  shell_protocol += custom_target(output, output: output, command: ['wayland-scanner', kind, shell_xml, '@OUTPUT@'])
endforeach

platform_test_needs = [gl_test_dep, dependency('libdrm').partial_dependency(compile_args: true)]
platform_test = executable('platform_test', 'dma_buf_test.cpp', 'egl_test.cpp', 'wayland_test.cpp', 'x11_test.cpp',
  shell_protocol, cpp_args: prototype_args, build_by_default: false,
  dependencies: [platform_test_needs, dependency('x11'), dependency('xcb'), dependency('wayland-egl')])
test('platform', launcher, args: platform_test, depends: vendor_libraries, timeout: 120, suite: 'contracts')
test('platform without shared memory', launcher, args: [platform_test, '--gtest_filter=Glx.*:EglOnX*'],
  env: {'LANEPIPE_DEBUG': 'no_shm'}, depends: vendor_libraries, timeout: 120, suite: 'contracts')

gbm_test = executable('gbm_test', 'gbm_test.cpp', dependencies: platform_test_needs, link_with: gbm_library,
  cpp_args: prototype_args, export_dynamic: true, build_by_default: false)
test('gbm', launcher, args: gbm_test, depends: vendor_libraries, suite: 'contracts')

osmesa_test = executable('osmesa_test', 'osmesa_test.cpp', dependencies: [gtest_dep, dependency('osmesa')],
  build_by_default: false)
test('osmesa', launcher, args: osmesa_test, depends: [vendor_libraries, osmesa_library], suite: 'contracts')

test('folders', python, args: ['-B', files('folders_test.py')])
places = {
  'BUILD': meson.project_build_root(), 'PROGRAM': platform_test.full_path(),
  'HEADERS': dependency('egl').get_variable('includedir'), 'SYSTEM_LIBRARIES': dependency('egl').get_variable('libdir'),
}
test('assumptions', python, args: ['-B', files('assumptions_test.py')], env: places, depends: vendor_libraries,
  suite: 'contracts')
test('libraries', python, args: ['-B', files('libraries_test.py')], env: places,
  depends: [vendor_libraries, osmesa_library, gbm_library, launcher, platform_test], timeout: 120, suite: 'contracts')

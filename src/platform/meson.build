# A folder of its own, because the launcher puts it on the library path, and no loader looks there unasked.
driver_install_dir = get_option('libdir') / 'lanepipe'
version_define = '-DLP_VERSION="@0@"'.format(meson.project_version())

# Headers only: the X libraries are loaded on demand.
platform_headers = []
foreach package : ['libglvnd', 'egl', 'glx', 'x11-xcb', 'xcb-shm']
  platform_headers += dependency(package).partial_dependency(compile_args: true)
endforeach
platform_args = [version_define, '-DEGL_EGLEXT_PROTOTYPES', '-DGLX_GLXEXT_PROTOTYPES']

exports = meson.current_source_dir() / 'exports.map'
guest_link_args = [
  '-static-libstdc++', '-static-libgcc', '-Wl,--version-script=' + exports, '-Wl,--gc-sections', '-Wl,-z,now',
  '-Wl,-z,nodelete', # Programs unload libEGL and libGLX while the driver's threads live.
]

core_library = shared_library('lanepipe',
  'config.cpp', 'context.cpp', 'describe.cpp', 'drawable.cpp',
  'x11/connection.cpp', 'x11/library.cpp', 'x11/output.cpp',
  'egl/config.cpp', 'egl/context.cpp', 'egl/display.cpp', 'egl/image.cpp', 'egl/surface.cpp', 'egl/vendor.cpp',
  'glx/config.cpp', 'glx/context.cpp', 'glx/drawable.cpp', 'glx/font.cpp', 'glx/server.cpp', 'glx/vendor.cpp',
  dependencies: [platform_headers, mesa_dep, driver_dep], cpp_args: platform_args, implicit_include_directories: false,
  link_args: guest_link_args, link_depends: exports, soversion: 0, install: true, install_dir: driver_install_dir)

vendor_libraries = []
foreach api : ['EGL', 'GLX']
  vendor_libraries += shared_library(api + '_lanepipe', api.to_lower() / 'library.cpp',
    dependencies: platform_headers, include_directories: source_root, link_with: core_library,
    link_args: guest_link_args, link_depends: exports, soversion: 0,
    install: true, install_dir: driver_install_dir, install_rpath: '$ORIGIN')
endforeach

egl_manifest = configure_file(input: 'lanepipe.json', output: 'lanepipe.json', copy: true,
  install_dir: driver_install_dir)

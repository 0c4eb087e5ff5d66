# A folder of its own, because the launcher puts it on the library path, and no loader looks there unasked.
driver_install_dir = get_option('libdir') / 'lanepipe'

# Headers only: the window systems' libraries are loaded on demand, or not at all.
platform_headers = []
foreach package : ['libglvnd', 'egl', 'glx', 'x11-xcb', 'xcb-shm', 'wayland-client', 'wayland-egl-backend', 'libdrm',
                   'gbm', 'osmesa']
  platform_headers += dependency(package).partial_dependency(compile_args: true)
endforeach
prototype_args = ['-DEGL_EGLEXT_PROTOTYPES', '-DGLX_GLXEXT_PROTOTYPES']

exports = meson.current_source_dir() / 'exports.map'
guest_link_args = [
  '-static-libstdc++', '-static-libgcc', '-Wl,--version-script=' + exports, '-Wl,--gc-sections', '-Wl,-z,now',
  '-Wl,-z,nodelete', # Programs unload libEGL and libGLX while the driver's threads live.
]

core_library = shared_library('lanepipe',
  'config.cpp', 'context.cpp', 'describe.cpp', 'drawable.cpp', 'output.cpp',
  'x11/connection.cpp', 'x11/library.cpp', 'x11/output.cpp',
  'wayland/connection.cpp', 'wayland/output.cpp',
  'drm/dma_buf.cpp', 'drm/yuv.cpp', 'gbm/window_system.cpp',
  'egl/config.cpp', 'egl/context.cpp', 'egl/display.cpp', 'egl/dma_buf.cpp', 'egl/image.cpp', 'egl/posting.cpp',
  'egl/surface.cpp', 'egl/sync.cpp', 'egl/vendor.cpp',
  'glx/config.cpp', 'glx/context.cpp', 'glx/drawable.cpp', 'glx/font.cpp', 'glx/server.cpp', 'glx/sgix.cpp',
  'glx/texture.cpp', 'glx/vendor.cpp',
  'osmesa/buffer.cpp', 'osmesa/context.cpp',
  dependencies: [platform_headers, mesa_dep, driver_dep], cpp_args: prototype_args, implicit_include_directories: false,
  link_args: guest_link_args, link_depends: exports, soversion: 0, install: true, install_dir: driver_install_dir)

vendor_libraries = []
foreach api : ['EGL', 'GLX']
  vendor_libraries += shared_library(api + '_lanepipe', api.to_lower() / 'library.cpp',
    dependencies: platform_headers, include_directories: source_root, link_with: core_library,
    link_args: guest_link_args, link_depends: exports, soversion: 0,
    install: true, install_dir: driver_install_dir, install_rpath: '$ORIGIN')
endforeach

osmesa_forwarders = custom_target('osmesa_forwarders', input: 'osmesa/forwarders.py', output: 'osmesa_forwarders.cpp',
  command: [python, '-B', '@INPUT@', gl_xml], capture: true, depend_files: api_generator_modules,
  env: {'PYTHONPATH': meson.project_source_root() / 'src/mesa/api'})
osmesa_library = shared_library('OSMesa', 'osmesa/library.cpp', osmesa_forwarders,
  dependencies: platform_headers, include_directories: source_root, link_with: core_library,
  link_args: guest_link_args, link_depends: exports, soversion: 8,
  install: true, install_dir: driver_install_dir, install_rpath: '$ORIGIN')
install_symlink('libOSMesa.so.6', pointing_to: 'libOSMesa.so.8', install_dir: driver_install_dir)

subdir('gbm')

configure_file(input: 'lanepipe.json', output: 'lanepipe.json', install_dir: driver_install_dir,
  configuration: {'LIBRARY': import('fs').name(vendor_libraries[0].full_path())})

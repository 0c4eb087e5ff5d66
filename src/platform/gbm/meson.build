# In a folder of its own: it would take GBM away from every other driver, so it is selected only on request.
gbm_library = shared_library('gbm', 'buffer.cpp', 'surface.cpp',
  dependencies: platform_headers, include_directories: source_root, implicit_include_directories: false,
  link_args: guest_link_args, link_depends: exports, soversion: 1,
  install: true, install_dir: driver_install_dir / 'gbm')

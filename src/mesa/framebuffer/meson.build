mesa_sources += files('attach.cpp', 'binding.cpp', 'blit.cpp', 'buffers.cpp', 'clear.cpp', 'drawable.cpp',
  'framebuffer.cpp', 'queries.cpp', 'read.cpp', 'renderbuffer.cpp', 'stretch.cpp')
mesa_tables += files('framebuffer.api')

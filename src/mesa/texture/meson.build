mesa_sources += files('binding.cpp', 'copy.cpp', 'egl_image.cpp', 'get.cpp', 'images.cpp', 'mipmap.cpp',
  'parameters.cpp', 'sampling.cpp', 'target.cpp', 'texels.cpp', 'texture.cpp')
mesa_tables += files('texture.api')

mesa_sources += files('binding.cpp', 'copy.cpp', 'copy_image.cpp', 'egl_image.cpp', 'format_queries.cpp', 'get.cpp',
  'image_units.cpp', 'images.cpp', 'mipmap.cpp', 'paletted.cpp', 'parameters.cpp', 'sampling.cpp', 'storage.cpp',
  'target.cpp', 'texels.cpp', 'texture.cpp', 'view.cpp')
mesa_tables += files('texture.api')

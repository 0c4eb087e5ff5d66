mesa_sources += files('attributes.cpp', 'element.cpp', 'vertex_array.cpp')
mesa_tables += files('vertex.api')

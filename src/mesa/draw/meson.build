mesa_sources += files('draw.cpp', 'rectangle.cpp')
mesa_tables += files('draw.api')

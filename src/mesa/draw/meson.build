mesa_sources += files('compute.cpp', 'draw.cpp', 'indirect.cpp', 'rectangle.cpp')
mesa_tables += files('draw.api')

# The tools are defined in the top meson.build, so that they are built straight into the build folder.
libraries_from_bindir = run_command(python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")',
  get_option('prefix') / driver_install_dir, get_option('prefix') / get_option('bindir'), check: true).stdout()
launcher_sources = files('lanepipe-run/display.cpp', 'lanepipe-run/driver.cpp', 'lanepipe-run/main.cpp')
launcher_manual = files('lanepipe-run/lanepipe-run.1')
launcher_args = ['-DLP_BUILT_LIBRARIES="src/platform"', '-DLP_INSTALLED_LIBRARIES="@0@"'.format(libraries_from_bindir)]

glslc_sources = files(
  'lanepipe-glslc/arguments.cpp', 'lanepipe-glslc/main.cpp', 'lanepipe-glslc/report.cpp', 'lanepipe-glslc/routine.cpp')
glslc_needs = [compiler_dep, shader_dep, dependency('CLI11')]
glslc_rpath = '$ORIGIN' / import('fs').parent(libraries_from_bindir)
glslc_manual = files('lanepipe-glslc/lanepipe-glslc.1')
install_man(glslc_manual, launcher_manual)

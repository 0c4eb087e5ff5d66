texel_dep = declare_dependency(dependencies: layout_dep)

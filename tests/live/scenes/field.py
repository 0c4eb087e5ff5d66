"""A PyVista plot: a ray-cast volume beside translucent level surfaces of the same field."""

import sys

import numpy
import pyvista

grid = pyvista.ImageData(dimensions=(40, 40, 40), spacing=(0.05, 0.05, 0.05), origin=(-1, -1, -1))
x, y, z = grid.points.T
grid["field"] = numpy.exp(-2 * (x * x + y * y + z * z)) * (1.2 + numpy.sin(6 * x) * numpy.cos(5 * y + 3 * z))

plotter = pyvista.Plotter(off_screen=True, shape=(1, 2), window_size=(800, 480))
plotter.add_volume(grid, cmap="inferno", opacity="sigmoid_5", show_scalar_bar=False)
plotter.subplot(0, 1)
plotter.disable_anti_aliasing()
plotter.enable_depth_peeling()
plotter.add_mesh(grid.contour([0.3, 0.7, 1.2]), opacity=0.6, smooth_shading=True, specular=0.6, show_scalar_bar=False)
plotter.add_mesh(grid.outline(), color="black")
plotter.screenshot(sys.argv[1])
print(*(line for line in plotter.render_window.ReportCapabilities().splitlines() if "renderer string" in line))

"""For pvbatch: each rank draws its share of a data set, and IceT composites them."""

import sys

from paraview import servermanager, simple

assert servermanager.ActiveConnection.GetNumberOfDataPartitions() == int(sys.argv[2])
field = simple.Wavelet(WholeExtent=[-24, 24] * 3)
view = simple.CreateRenderView(ViewSize=[640, 480], OrientationAxesVisibility=0, UseFXAA=0)
surfaces = simple.Contour(field, ContourBy=["POINTS", "RTData"], Isosurfaces=[110, 170, 230], ComputeScalars=1)
# Flat shading and a fixed range of colours do not depend on where the data is cut.
shown = simple.Show(simple.Clip(surfaces), view, Interpolation="Flat")
simple.ColorBy(shown, ("POINTS", "RTData"))
simple.GetColorTransferFunction("RTData").RescaleTransferFunction(100, 240)
view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = [95, 50, 55], [-8, 0, 0], [0, 0, 1]
simple.SaveScreenshot(sys.argv[1], view)
print(*(line for line in view.GetRenderWindow().ReportCapabilities().splitlines() if "renderer string" in line))

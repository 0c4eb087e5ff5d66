// A preview draws differences with depth and stencil passes.
$fn = 48;
$vpr = [62, 0, 40];
$vpt = [0, 0, 12];
$vpd = 170;

difference() {
  union() {
    color("SteelBlue") cylinder(r = 32, h = 6);
    color("Orange") cylinder(r1 = 18, r2 = 13, h = 34);
    color("SeaGreen") for (turn = [0:90:270]) rotate(turn) translate([0, -1.5, 0]) cube([27, 3, 16]);
  }
  translate([0, 0, -1]) cylinder(r = 8, h = 40);
  translate([0, 25, 24]) rotate([90, 0, 0]) cylinder(r = 4, h = 50);
  for (turn = [45:90:315]) rotate(turn) translate([25, 0, -1]) cylinder(r = 3, h = 9);
}

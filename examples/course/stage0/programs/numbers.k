const MASK = 0xffFF;
float f() { return 1.5e-3 + 2.0E2 * float(007 & 2147483647); }

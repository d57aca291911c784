"""A slow model of the machine that follows the manual, and shares nothing with the device.

It visits every scheduler of every SM in every cycle, and serves each request as it is made.
Begin with gpu.py, and read it beside docs/timing.md.
"""

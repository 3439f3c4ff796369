"""Runs a script in the `bpy` module, with the add-on installed from its zip: on_windows.py ZIP SCRIPT -- ARGUMENTS."""

import os
import runpy
import sys

import bpy

bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
runpy.run_path(sys.argv[2])
sys.stdout.flush()
os._exit(0)

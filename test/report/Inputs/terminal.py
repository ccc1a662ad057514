"""Runs a command on a terminal of the given width, and prints its output."""

import os
import pty
import sys

os.environ["COLUMNS"] = sys.argv[1]
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[2:])))

#!/usr/bin/env python3
"""Runs a command and prints its peak resident memory as JSON: peak.py PROGRAM [ARG ...]"""

import json
import resource
import subprocess
import sys

subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
unit = 1 if sys.platform == "darwin" else 1024
print(json.dumps({"bytes": unit * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}))

"""Runs the tests that are named after `--`, inside Blender."""
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
result = unittest.main(module=None, argv=sys.argv[sys.argv.index("--"):], verbosity=2, exit=False).result
if not result.wasSuccessful() or not result.testsRun:
    raise AssertionError("The tests failed")

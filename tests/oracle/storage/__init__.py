"""The parts of storage_cases.py."""

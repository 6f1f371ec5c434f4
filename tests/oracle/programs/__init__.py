"""The parts of program_cases.py."""

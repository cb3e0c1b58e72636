"""Constant-time checks and profiles of machine code, on an emulator."""

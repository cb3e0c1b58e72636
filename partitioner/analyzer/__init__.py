"""The C++ front end and engine, with their Python callers."""

"""Where the instructions of an entry go, counted on the emulator."""

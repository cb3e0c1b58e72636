"""What every stage needs: diagnostics, source text, processes, the cache, files and templates."""

"""What every part needs: errors, language, files, records, sizes, tolerances and the system."""

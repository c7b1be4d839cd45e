"""What users do to a history between builds. The command line is a thin layer over these."""

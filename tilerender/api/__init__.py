"""Options, figures and the functions that the package exports."""

"""The public functions, `Figure`, and the pipeline that runs the stages in order."""

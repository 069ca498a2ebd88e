"""One module for each lecture. Its public functions are widgets, which `pgmcourse.widgets` exports."""

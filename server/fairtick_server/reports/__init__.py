"""Tables and plots of a run, for papers and spreadsheets."""

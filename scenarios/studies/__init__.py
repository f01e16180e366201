"""Studies: conditions times replicates, run on local workers or a cluster into a folder that can be resumed."""
